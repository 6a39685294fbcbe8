name: Viewer page

on:
  push:
    branches: [main]
    paths: [web/viewer.html]
  workflow_dispatch:

permissions:
  contents: read
  id-token: write
  pages: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - run: install -D web/viewer.html site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
