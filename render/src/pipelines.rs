//! The shader's entry points, each with its fixed state.

use wgpu::*;

use crate::batch::{Instance, Segment};

pub const SAMPLES: u32 = 4;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

const MESH_BUFFERS: [Option<VertexBufferLayout>; 2] = [
    Some(VertexBufferLayout {
        array_stride: 24,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4],
    }),
];
const LINE_BUFFERS: [Option<VertexBufferLayout>; 1] = [Some(VertexBufferLayout {
    array_stride: size_of::<Segment>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
})];

pub struct Pipelines {
    pub view_layout: BindGroupLayout,
    pub shadow_layout: BindGroupLayout,
    /// From the main light, and from the sky.
    pub shadows: [RenderPipeline; 2],
    pub solid: RenderPipeline,
    pub ground: RenderPipeline,
    pub ghost_depth: RenderPipeline,
    pub see_through: RenderPipeline,
    /// Where hidden, and where in view.
    pub lines: [RenderPipeline; 2],
}

#[derive(Clone)]
struct Recipe {
    vertex: &'static str,
    fragment: Option<&'static str>,
    buffers: &'static [Option<VertexBufferLayout<'static>>],
    cull_mode: Option<Face>,
    compare: CompareFunction,
    writes_depth: bool,
    slope_bias: f32,
    blend: Option<BlendState>,
    write_mask: ColorWrites,
}

impl Pipelines {
    pub fn new(device: &Device, format: TextureFormat) -> Self {
        let module = device.create_shader_module(include_wgsl!("shader.wgsl"));
        let layout_of = |visibility, types: &[BindingType]| {
            let entry =
                |(&ty, binding)| BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
        };
        let uniform = BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let map = BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        let view_layout = layout_of(ShaderStages::VERTEX_FRAGMENT, &[uniform]);
        let shadow_layout = layout_of(
            ShaderStages::FRAGMENT,
            &[map, map, BindingType::Sampler(SamplerBindingType::Comparison)],
        );

        let build = |recipe: Recipe| {
            let groups = [Some(&view_layout), Some(&shadow_layout)];
            let (groups, samples) =
                if recipe.fragment.is_some() { (&groups[..], SAMPLES) } else { (&groups[..1], 1) };
            let layout = device.create_pipeline_layout(&PipelineLayoutDescriptor {
                bind_group_layouts: groups,
                ..Default::default()
            });
            let targets = [Some(ColorTargetState {
                format,
                blend: recipe.blend,
                write_mask: recipe.write_mask,
            })];
            device.create_render_pipeline(&RenderPipelineDescriptor {
                label: recipe.fragment,
                layout: Some(&layout),
                vertex: VertexState {
                    module: &module,
                    entry_point: Some(recipe.vertex),
                    compilation_options: Default::default(),
                    buffers: recipe.buffers,
                },
                fragment: recipe.fragment.map(|name| FragmentState {
                    module: &module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                primitive: PrimitiveState { cull_mode: recipe.cull_mode, ..Default::default() },
                depth_stencil: Some(DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(recipe.writes_depth),
                    depth_compare: Some(recipe.compare),
                    stencil: StencilState::default(),
                    bias: DepthBiasState { slope_scale: recipe.slope_bias, ..Default::default() },
                }),
                multisample: MultisampleState { count: samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        let solid = Recipe {
            vertex: "place",
            fragment: Some("shade"),
            buffers: &MESH_BUFFERS,
            cull_mode: Some(Face::Back),
            compare: CompareFunction::LessEqual,
            writes_depth: true,
            slope_bias: 0.0,
            blend: None,
            write_mask: ColorWrites::ALL,
        };
        let see_through = Recipe {
            fragment: Some("tint"),
            writes_depth: false,
            blend: Some(BlendState::ALPHA_BLENDING),
            ..solid.clone()
        };
        let shadow =
            |vertex| build(Recipe { vertex, fragment: None, slope_bias: 2.0, ..solid.clone() });
        let line = |(fragment, compare)| {
            build(Recipe {
                vertex: "widen",
                fragment: Some(fragment),
                buffers: &LINE_BUFFERS,
                cull_mode: None,
                compare,
                ..see_through.clone()
            })
        };
        Self {
            shadows: ["from_light", "from_sky"].map(shadow),
            lines: [
                ("hidden_line", CompareFunction::Greater),
                ("line", CompareFunction::LessEqual),
            ]
            .map(line),
            ghost_depth: build(Recipe {
                fragment: Some("depth_only"),
                write_mask: ColorWrites::empty(),
                ..solid.clone()
            }),
            see_through: build(see_through),
            ground: build(Recipe { fragment: Some("ground"), ..solid.clone() }),
            solid: build(solid),
            view_layout,
            shadow_layout,
        }
    }
}
