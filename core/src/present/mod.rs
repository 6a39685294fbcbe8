//! What is shown of the figures: tables, chart data and sentences, for every front end.

pub mod text;
