//! The GPU's resources, and the passes of one frame.

use std::sync::{Arc, Weak};

use glam::{Vec2, Vec3};
use wgpu::*;

use crate::batch::{Batch, Batches, Buffers};
use crate::camera::{Camera, light_from_world};
use crate::mesh::Mesh;
use crate::pipelines::{DEPTH, Pipelines, SAMPLES};
use crate::scene::{Colour, Layer, Lights, Scene};

/// The main light's map is sharp. The sky's is coarse, and so gives the soft shade under things.
const SHADOW_SIDES_PX: [u32; 2] = [2048, 448];
/// `View` in the shader.
type Uniform = [[f32; 4]; 21];

/// One picture among those side by side in a frame.
pub struct View {
    pub scene: Scene,
    pub camera: Camera,
}

/// Asks for no more than WebGL2 has, so that what works on one backend works on all.
pub fn device_descriptor(adapter: &Adapter) -> DeviceDescriptor<'static> {
    DeviceDescriptor {
        required_limits: Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
        ..Default::default()
    }
}

pub struct Renderer {
    device: Device,
    queue: Queue,
    pipelines: Pipelines,
    /// Vertices and indices, for as long as the mesh lives.
    meshes: Vec<(Weak<Mesh>, [Buffer; 2])>,
    slots: Vec<Slot>,
    instances: Buffer,
    segments: Buffer,
    /// Colour and depth, with several samples a pixel.
    targets: Option<[TextureView; 2]>,
}

/// What each view needs to itself.
struct Slot {
    uniform: Buffer,
    shadow_maps: [TextureView; 2],
    groups: [BindGroup; 2],
}

impl Renderer {
    /// `format` must not be sRGB: the shader encodes colours itself, the same on every backend.
    pub fn new(device: &Device, queue: &Queue, format: TextureFormat) -> Self {
        let [instances, segments] = [(); 2].map(|()| buffer(device, BufferUsages::VERTEX, 1 << 16));
        let pipelines = Pipelines::new(device, format);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipelines,
            meshes: Vec::new(),
            slots: Vec::new(),
            instances,
            segments,
            targets: None,
        }
    }

    /// Draws the views from left to right. `density` is the target's pixels to a CSS pixel.
    pub fn draw(&mut self, target: &Texture, views: &[View], background: Colour, density: f32) {
        let size_px = Vec2::new(target.width() as f32 / views.len() as f32, target.height() as f32);
        let mut buffers = Buffers::default();
        let batches: Vec<_> =
            views.iter().map(|view| buffers.add(&view.scene, view.camera.position_m)).collect();
        self.upload(&buffers, &batches);
        while self.slots.len() < views.len() {
            self.slots.push(self.slot());
        }
        let [colour, depth] = self.targets_like(target);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        for ((view, batches), slot) in views.iter().zip(&batches).zip(&self.slots) {
            self.queue.write_buffer(
                &slot.uniform,
                0,
                bytemuck::cast_slice(&uniform(view, size_px, background, density)),
            );
            for (map, pipeline) in slot.shadow_maps.iter().zip(&self.pipelines.shadows) {
                let mut pass = begin(&mut encoder, &[], map);
                pass.set_bind_group(0, &slot.groups[0], &[]);
                self.draw_items(&mut pass, pipeline, batches, Layer::Solid);
            }
        }

        let ([r, g, b, _], resolved) =
            (background.0.map(f64::from), target.create_view(&Default::default()));
        let ops =
            Operations { load: LoadOp::Clear(Color { r, g, b, a: 1.0 }), store: StoreOp::Discard };
        let attachment = RenderPassColorAttachment {
            view: &colour,
            depth_slice: None,
            resolve_target: Some(&resolved),
            ops,
        };
        let mut pass = begin(&mut encoder, &[Some(attachment)], &depth);
        for (column, (batches, slot)) in batches.iter().zip(&self.slots).enumerate() {
            let [left, right] = [column, column + 1].map(|edge| (edge as f32 * size_px.x).round());
            // A strip of background parts each view from the one before.
            let gap_px = if column == 0 {
                0.0
            } else {
                (2.0 * density).round().min(right - left - 1.0).max(0.0)
            };
            pass.set_viewport(left + gap_px, 0.0, right - left - gap_px, size_px.y, 0.0, 1.0);
            slot.groups
                .iter()
                .zip(0..)
                .for_each(|(group, index)| pass.set_bind_group(index, group, &[]));
            self.draw_view(&mut pass, batches);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    fn draw_view(&self, pass: &mut RenderPass, batches: &Batches) {
        let Pipelines { solid, ground, see_through, ghost_depth, lines, .. } = &self.pipelines;
        let draw_layer = |pass: &mut RenderPass, pipeline, layer| {
            self.draw_items(pass, pipeline, batches, layer)
        };
        draw_layer(pass, solid, Layer::Solid);
        draw_layer(pass, ground, Layer::Ground);
        draw_layer(pass, see_through, Layer::Veil);
        for pipeline in lines.iter().filter(|_| !batches.segments.is_empty()) {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, self.segments.slice(..));
            pass.draw(0..6, batches.segments.clone());
        }
        draw_layer(pass, ghost_depth, Layer::Ghost);
        draw_layer(pass, see_through, Layer::Ghost);
    }

    fn draw_items(
        &self,
        pass: &mut RenderPass,
        pipeline: &RenderPipeline,
        batches: &Batches,
        layer: Layer,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(1, self.instances.slice(..));
        for batch in batches.items.iter().filter(|batch| batch.layer == layer) {
            let Some([vertices, indices]) = self.buffers_of(&batch.mesh) else { continue };
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), IndexFormat::Uint16);
            pass.draw_indexed(0..batch.mesh.indices.len() as u32, 0, batch.instances.clone());
        }
    }

    fn buffers_of(&self, mesh: &Arc<Mesh>) -> Option<&[Buffer; 2]> {
        self.meshes
            .iter()
            .find(|(known, _)| known.as_ptr() == Arc::as_ptr(mesh))
            .map(|(_, buffers)| buffers)
    }

    fn upload(&mut self, Buffers { instances, segments }: &Buffers, batches: &[Batches]) {
        // A browser would keep a dropped buffer until its next collection.
        self.meshes
            .extract_if(.., |(mesh, _)| mesh.strong_count() == 0)
            .flat_map(|(_, buffers)| buffers)
            .for_each(|buffer| buffer.destroy());
        for Batch { mesh, .. } in batches.iter().flat_map(|batches| &batches.items) {
            if self.buffers_of(mesh).is_none() {
                let contents = [
                    (BufferUsages::VERTEX, bytemuck::cast_slice(&mesh.vertices)),
                    (BufferUsages::INDEX, bytemuck::cast_slice(&mesh.indices)),
                ];
                let buffers = contents.map(|(usage, bytes): (_, &[u8])| {
                    let filled = buffer(&self.device, usage, bytes.len());
                    self.queue.write_buffer(&filled, 0, bytes);
                    filled
                });
                self.meshes.push((Arc::downgrade(mesh), buffers));
            }
        }
        let contents: [(_, &[u8]); 2] = [
            (&mut self.instances, bytemuck::cast_slice(instances)),
            (&mut self.segments, bytemuck::cast_slice(segments)),
        ];
        for (kept, bytes) in contents {
            if kept.size() < bytes.len() as u64 {
                std::mem::replace(
                    kept,
                    buffer(&self.device, BufferUsages::VERTEX, bytes.len().next_power_of_two()),
                )
                .destroy();
            }
            self.queue.write_buffer(kept, 0, bytes);
        }
    }

    fn targets_like(&mut self, target: &Texture) -> [TextureView; 2] {
        if let Some(old) =
            self.targets.take_if(|[colour, _]| colour.texture().size() != target.size())
        {
            old.iter().for_each(|view| view.texture().destroy());
        }
        let make = |format| {
            texture(&self.device, target.size(), format, SAMPLES, TextureUsages::empty())
                .create_view(&Default::default())
        };
        self.targets.get_or_insert_with(|| [target.format(), DEPTH].map(make)).clone()
    }

    fn slot(&self) -> Slot {
        let uniform = buffer(&self.device, BufferUsages::UNIFORM, size_of::<Uniform>());
        let shadow_maps = SHADOW_SIDES_PX.map(|side| {
            let size = Extent3d { width: side, height: side, depth_or_array_layers: 1 };
            texture(&self.device, size, DEPTH, 1, TextureUsages::TEXTURE_BINDING)
                .create_view(&Default::default())
        });
        let sampler = self.device.create_sampler(&SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            compare: Some(CompareFunction::LessEqual),
            ..Default::default()
        });
        let group = |layout, resources: &[BindingResource]| {
            let entries: Vec<_> = resources
                .iter()
                .cloned()
                .zip(0..)
                .map(|(resource, binding)| BindGroupEntry { binding, resource })
                .collect();
            self.device.create_bind_group(&BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            })
        };
        let [light, sky] = shadow_maps.each_ref().map(BindingResource::TextureView);
        let groups = [
            group(&self.pipelines.view_layout, &[uniform.as_entire_binding()]),
            group(&self.pipelines.shadow_layout, &[light, sky, BindingResource::Sampler(&sampler)]),
        ];
        Slot { uniform, shadow_maps, groups }
    }
}

fn uniform(
    View { scene, camera }: &View,
    size_px: Vec2,
    background: Colour,
    density: f32,
) -> Uniform {
    let Lights { main, others, gloss, sky: sky_strength, headlight } = scene.lights;
    let towards_light = main.towards.normalize_or(Vec3::Z);
    let [light, sky] = [towards_light, Vec3::Z]
        .map(|towards| light_from_world(towards, scene.centre_m, scene.radius_m));
    let matrices =
        [camera.clip_from_world(size_px), light, sky].map(|matrix| matrix.to_cols_array_2d());
    let [light_px, sky_px] = SHADOW_SIDES_PX.map(|side| side as f32);
    let vectors = [
        camera.position_m.extend(light_px).to_array(),
        towards_light.extend(sky_px).to_array(),
        scene.centre_m.extend(scene.radius_m).to_array(),
        background.0,
        [size_px.x, size_px.y, density, 0.0],
        [main.strength, gloss, sky_strength, headlight],
    ];
    let others = others.map(|it| it.towards.normalize_or(Vec3::Z).extend(it.strength).to_array());
    let mut rows = matrices.into_iter().flatten().chain(vectors).chain(others);
    std::array::from_fn(|_| rows.next().unwrap_or_default())
}

fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    colour: &[Option<RenderPassColorAttachment>],
    depth: &TextureView,
) -> RenderPass<'a> {
    let store = if colour.is_empty() { StoreOp::Store } else { StoreOp::Discard };
    let depth_ops = Some(Operations { load: LoadOp::Clear(1.0), store });
    encoder.begin_render_pass(&RenderPassDescriptor {
        color_attachments: colour,
        depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub(crate) fn buffer(device: &Device, usage: BufferUsages, bytes: usize) -> Buffer {
    device.create_buffer(&BufferDescriptor {
        label: None,
        size: bytes as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

pub(crate) fn texture(
    device: &Device,
    size: Extent3d,
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> Texture {
    device.create_texture(&TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension: TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
