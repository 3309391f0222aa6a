//! A frame's items and lines, laid out for instanced drawing.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use crate::mesh::Mesh;
use crate::scene::{Item, Layer, Line, Scene};

/// In the order of `Instance` and `Segment` in the shader.
pub type Instance = [[f32; 4]; 5];
pub type Segment = [[f32; 4]; 3];

#[derive(Default)]
pub struct Buffers {
    pub instances: Vec<Instance>,
    pub segments: Vec<Segment>,
}

pub struct Batch {
    pub mesh: Arc<Mesh>,
    pub layer: Layer,

    pub instances: Range<u32>,
}

pub struct Batches {
    pub items: Vec<Batch>,
    pub segments: Range<u32>,
}

impl Buffers {
    pub fn add(&mut self, scene: &Scene, eye_m: Vec3) -> Batches {
        let mut items: Vec<_> = scene.items.iter().collect();

        // Veils blend from the back.
        let nearness = |item: &Item| {
            if item.layer == Layer::Veil { !item.position_m.distance(eye_m).to_bits() } else { 0 }
        };
        // Any fixed order of meshes would do, but one by address would change from run to run.
        items.sort_by_key(|item| (item.layer, nearness(item), item.shape.parts().0.indices.len()));

        let is_alike = |a: &&Item, b: &&Item| {
            a.layer == b.layer && Arc::ptr_eq(a.shape.parts().0, b.shape.parts().0)
        };
        let batch = |items: &[&Item]| Batch {
            mesh: Arc::clone(items[0].shape.parts().0),
            layer: items[0].layer,

            instances: append(&mut self.instances, items.iter().map(|item| instance(item))),
        };
        let items = items.chunk_by(is_alike).map(batch).collect();
        Batches { items, segments: append(&mut self.segments, scene.lines.iter().map(segment)) }
    }
}

fn append<T>(list: &mut Vec<T>, more: impl Iterator<Item = T>) -> Range<u32> {
    let start = list.len() as u32;
    list.extend(more);
    start..list.len() as u32
}

fn instance(Item { shape, position_m, rotation, material, layer }: &Item) -> Instance {
    let (_, scale, swell_m) = shape.parts();
    [
        rotation.to_array(),
        position_m.extend(swell_m).to_array(),
        scale.extend(f32::from(material.pattern as u8)).to_array(),
        material.colour.0,
        [
            material.roughness,
            material.metal,
            f32::from(material.is_highlighted),
            f32::from(*layer as u8),
        ],
    ]
}

fn segment(Line { ends_m: [from, to], width_px, colour }: &Line) -> Segment {
    [from.extend(*width_px).to_array(), to.extend(0.0).to_array(), colour.0]
}
