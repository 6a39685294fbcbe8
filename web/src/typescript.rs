//! TypeScript for the few values that serde does not write, since they hold typed arrays or functions.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(typescript_custom_section)]
const DECLARATIONS: &str = r#"
/** The bytes of the dropped files, by their number. */
export interface Files {
    read(file: number, offset: number, buffer: Uint8Array): number;
}

/** NaN stands for an unknown figure, and for the parent of a top-level row. */
export interface Columns extends Record<RegionFigure | "depth" | "parent", Float64Array> {
    shown: RegionColumn[];
    names: string;
    heaviest: Uint32Array;
}

/** A heat map with its values, row after row. NaN stands for an unknown figure. */
export interface FilledHeatMap {
    map: HeatMap;
    values: Float64Array;
}
"#;
