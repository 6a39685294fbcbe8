// The one script that is not compressed. It starts the page's own, which the security policy knows by its hash.

import { gunzipped } from "./input/inert";

// The runs of a saved page come after this script.
addEventListener("DOMContentLoaded", async () => {
  try {
    const script = document.createElement("script");
    script.text = await gunzipped("main");
    document.head.append(script);
    // It has run by now, and a page that is saved must not hold it twice.
    script.remove();
  } catch (error) {
    document.body.append(`Sampler's viewer needs a browser from 2023 or later (${error}).`);
  }
});
