//! Cuts out of the workers what their libraries can reach but our use of them cannot, which the
//! linker has no way to know. Nothing in a visitor's file decides any of it.

use anyhow::{Result, bail, ensure};
use regex::Regex;
use walrus::ir::{Unreachable, Value};
use walrus::{ConstExpr, DataKind, FunctionKind, Module};

/// A worker, and the start of the names of functions that become a trap in it. Reaching one would
/// crash the worker, and so leave an episode "not checked".
const FUNCTIONS: [(&str, &str); 8] = [
    // Our worlds have no soft bodies. These are given one, or a contact of one.
    ("physics", r"<rapier3d[\w:]+::(SoftBody|SoftCollisionMesh)>"),
    ("physics", r"<rapier3d[\w:]+::SoftBodySet>::(tear|split_)"),
    ("physics", r"<rapier3d[\w:]+::SoftConstraintsSet>::(assemble_\w+_contacts|solve_)"),
    ("physics", r"rapier3d[\w:]+::soft_contacts_(pairs|vertex_pass|edge_pass|volume|classify)::"),
    // Their solids are boxes, hulls and capsules.
    ("physics", r"<parry3d[\w:]+::(Voxels|HeightField|TriMesh|Polyline)\b"),
    ("physics", r"parry3d[\w:]+::contact_manifolds_(voxels|heightfield|trimesh)_\w+::"),
    // Their `max_ccd_substeps` is 0.
    ("physics", r"(rapier3d::dynamics::ccd::sweeps|parry3d::query::sweep_toi)::"),
    // HDF5 files are opened only to be read.
    ("demos", r"<hdf5_pure::edit::WriteEngine>"),
];
/// The compiler may have merged a smaller function with its twin, under either name.
const FEWEST_INSTRUCTIONS: u64 = 100;

/// A worker, and the names of tables that are left as zeros in it. `app/name_data.rs` keeps them.
const TABLES: [(&str, &str); 2] = [("reader", EAST_ASIAN), ("auditor", EAST_ASIAN)];
/// `formats::decoded` reads only UTF-8 and UTF-16.
const EAST_ASIAN: &str =
    r"encoding_rs.*data.*(BIG5|JIS02|IBM_KANJI|CP949|KSX1001|GBK|GB2312|GB18030)";

/// Each pattern must match, so that none outlives the library version that it was written for.
pub fn prune(worker: &str, module: &mut Module) -> Result<()> {
    for (_, start) in FUNCTIONS.iter().filter(|it| it.0 == worker) {
        let count = trap_functions(module, &Regex::new(&format!("^{start}"))?);
        ensure!(count > 0, "no function of the {worker} is named {start}");
    }
    for (_, names) in TABLES.iter().filter(|it| it.0 == worker) {
        ensure!(blank_tables(module, &Regex::new(names)?)? > 0, "the {worker} has no {names}");
    }
    Ok(())
}

/// wasm-opt then drops whatever only these called.
fn trap_functions(module: &mut Module, names: &Regex) -> usize {
    let mut count = 0;
    for function in module.funcs.iter_mut() {
        if let (FunctionKind::Local(code), Some(name)) = (&mut function.kind, &function.name)
            && names.is_match(&format!("{:#}", rustc_demangle::demangle(name)))
            && code.size() >= FEWEST_INSTRUCTIONS
        {
            let body = code.block_mut(code.entry_block());
            body.instrs = vec![(Unreachable {}.into(), Default::default())];
            count += 1;
        }
    }
    count
}

/// The other segments are joined into one again, as the linker would have left them.
fn blank_tables(module: &mut Module, names: &Regex) -> Result<usize> {
    let (mut image, mut count) = (Vec::new(), 0);
    for id in module.data.iter().map(|segment| segment.id()).collect::<Vec<_>>() {
        let segment = module.data.get(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = segment.kind
        else {
            bail!("a data segment has no fixed address");
        };
        if segment.name.as_ref().is_some_and(|name| names.is_match(name)) {
            count += 1;
        } else {
            let span = start as usize..start as usize + segment.value.len();
            image.resize(image.len().max(span.end), 0);
            image[span].copy_from_slice(&segment.value);
        }
        module.data.delete(id);
    }
    let memory = module.get_memory_id()?;
    // wasm-opt leaves out the runs of zeros.
    let kind = DataKind::Active { memory, offset: ConstExpr::Value(Value::I32(0)) };
    let id = module.data.add(kind, image);
    module.memories.get_mut(memory).data_segments = [id].into_iter().collect();
    Ok(count)
}
