//! A build script that leaves each table a named segment of the wasm, for xtask to prune.

fn main() {
    println!("cargo::rerun-if-changed=../name_data.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=--no-merge-data-segments");
    }
}
