struct View {
    clip_from_world: mat4x4f,
    light_from_world: mat4x4f,
    sky_from_world: mat4x4f,
    eye_m: vec3f,
    light_map_px: f32,
    towards_light: vec3f,
    sky_map_px: f32,
    centre_m: vec3f,
    radius_m: f32,
    background: vec4f,
    size_px: vec2f,
    density: f32,
    unused: f32,
    // Of the main light, its highlights, the sky and the headlight.
    strengths: vec4f,
    // The way to each, and its strength.
    other_lights: array<vec4f, 3>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var light_map: texture_depth_2d;
@group(1) @binding(1) var sky_map: texture_depth_2d;
@group(1) @binding(2) var map_sampler: sampler_comparison;

const WOOD = 1;
const WEAVE = 2;
const GHOST = 3;

struct Instance {
    @location(0) vertex: vec3f,
    @location(1) normal: vec3f,
    @location(2) rotation: vec4f,
    @location(3) position_and_swell_m: vec4f,
    @location(4) scale_and_pattern: vec4f,
    @location(5) colour: vec4f,
    // Roughness, metal, highlight and layer.
    @location(6) finish: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world_m: vec3f,
    @location(1) normal: vec3f,
    // Turned like the world, but moving with the item, so that a pattern stays on it.
    @location(2) own_m_and_pattern: vec4f,
    @location(3) colour: vec4f,
    @location(4) finish: vec4f,
}

fn turned(rotation: vec4f, point: vec3f) -> vec3f {
    return point + 2.0 * cross(rotation.xyz, cross(rotation.xyz, point) + rotation.w * point);
}

fn offset_m(item: Instance) -> vec3f {
    return turned(item.rotation, item.vertex * item.scale_and_pattern.xyz + item.normal * item.position_and_swell_m.w);
}

@vertex
fn from_light(item: Instance) -> @builtin(position) vec4f {
    return view.light_from_world * vec4f(item.position_and_swell_m.xyz + offset_m(item), 1.0);
}

@vertex
fn from_sky(item: Instance) -> @builtin(position) vec4f {
    return view.sky_from_world * vec4f(item.position_and_swell_m.xyz + offset_m(item), 1.0);
}

@vertex
fn place(item: Instance) -> Surface {
    let own_m = offset_m(item);
    let world_m = item.position_and_swell_m.xyz + own_m;
    // A ghost is set back a little, so that it vanishes where it matches a solid.
    let set_back_m = normalize(world_m - view.eye_m) * select(0.0, 0.003, i32(item.finish.w) == GHOST);
    let clip = view.clip_from_world * vec4f(world_m + set_back_m, 1.0);
    return Surface(clip, world_m, turned(item.rotation, item.normal), vec4f(own_m, item.scale_and_pattern.w), item.colour, item.finish);
}

// The point on a shadow map, lifted off the surface so that it does not shade itself.
fn on_map(map_from_world: mat4x4f, world_m: vec3f, lift: vec3f, side_px: f32) -> vec3f {
    let clip = map_from_world * vec4f(world_m + lift * 2.0 * view.radius_m / side_px, 1.0);
    return vec3f(clip.xy * vec2f(0.5, -0.5) + 0.5, clip.z);
}

// How much of the main light, and of the sky, reaches a point.
fn exposure(world_m: vec3f, normal: vec3f) -> vec2f {
    let lit = on_map(view.light_from_world, world_m, normal * 3.2, view.light_map_px);
    let sky = on_map(view.sky_from_world, world_m, normal * mix(3.5, 0.6, max(normal.z, 0.0) * normal.z), view.sky_map_px);
    let outwards = 2.0 * vec2f(length(lit.xy - 0.5), length(sky.xy - 0.5));
    let taps = select(16, 0, all(outwards >= vec2f(1.0)));
    var sum = vec2f();
    for (var tap = 0; tap < taps; tap++) {
        let step = vec2f(f32(tap & 3), f32(tap >> 2u)) - 1.5;
        sum.x += textureSampleCompareLevel(light_map, map_sampler, lit.xy + step * 1.5 / view.light_map_px, lit.z);
        sum.y += textureSampleCompareLevel(sky_map, map_sampler, sky.xy + step * 1.6 / view.sky_map_px, sky.z);
    }
    return mix(sum / 16.0, vec2f(1.0), smoothstep(vec2f(0.9), vec2f(1.0), outwards));
}

// `blur_m` is the size of a pixel on the surface. Detail finer than that fades out.
fn pattern_shade(pattern: i32, own_m: vec3f, normal: vec3f, blur_m: f32) -> f32 {
    if pattern == WOOD {
        let across = own_m.x + 0.8 * own_m.z + 0.006 * sin(9.0 * own_m.y + 14.0 * own_m.x);
        let fine = sin(520.0 * across + 3.0 * sin(83.0 * across)) * (1.0 - smoothstep(0.001, 0.005, blur_m));
        return 1.0 + 0.02 * sin(61.0 * across) * sin(23.0 * across) + 0.022 * fine;
    }
    if pattern == WEAVE {
        let is_level = abs(normal.z) > 0.7;
        let cell = select(vec2f(dot(own_m.xy, normalize(vec2f(-normal.y, normal.x) + 1e-6)), own_m.z), own_m.xy, is_level) / vec2f(0.02, 0.008);
        let strand = abs(sin(3.14159 * cell.y)) * (0.65 + 0.35 * sin(3.14159 * (cell.x + floor(cell.y))));
        return mix(0.45 + 0.9 * strand, 0.85, smoothstep(0.001, 0.005, blur_m));
    }
    return 1.0;
}

fn lit(surface: Surface, normal: vec3f, to_eye: vec3f, shade: f32, open: vec2f) -> vec3f {
    let roughness = surface.finish.x;
    let metal = surface.finish.y;
    // A gamma of 2 is near enough, and far cheaper on a machine without a GPU.
    let albedo = surface.colour.rgb * surface.colour.rgb * shade;
    let sun = vec3f(0.78, 0.74, 0.68) * max(dot(normal, view.towards_light), 0.0) * open.x * view.strengths.x;
    var fill = 0.0;
    for (var at = 0; at < 3; at++) {
        fill += max(dot(normal, view.other_lights[at].xyz), 0.0) * view.other_lights[at].w;
    }
    let sky = mix(vec3f(0.27, 0.26, 0.25), vec3f(0.47, 0.49, 0.53), 0.5 + 0.5 * normal.z) * mix(0.62, 1.0, open.y);
    let facing = max(dot(normal, to_eye), 0.0);
    let diffuse = albedo * (1.0 - 0.6 * metal) * (sun + vec3f(0.78, 0.74, 0.68) * fill + sky * view.strengths.z + 0.16 * facing * view.strengths.w);

    let alpha = roughness * roughness;
    let halfway = max(dot(normal, normalize(to_eye + view.towards_light)), 0.0);
    let lobe = alpha / (halfway * halfway * (alpha * alpha - 1.0) + 1.0);
    let mirror = mix(vec3f(0.04), albedo, metal);
    let slant = (1.0 - facing) * (1.0 - facing);
    let grazing = slant * slant * (1.0 - facing) * (1.0 - roughness) * 0.5;
    let surroundings = mix(0.15, 0.75, smoothstep(-0.1 - roughness, 0.1 + roughness, reflect(-to_eye, normal).z)) * mix(0.5, 1.0, open.y);
    let light = diffuse + mirror * sun * min(0.25 * lobe * lobe, 14.0) * view.strengths.y + (mirror + grazing) * surroundings;
    // Highlights roll off, and the rest keeps its colour.
    return sqrt(light * inverseSqrt(sqrt(1.0 + light * light * light * light)));
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let to_eye = normalize(view.eye_m - surface.world_m);
    let pattern = pattern_shade(i32(round(surface.own_m_and_pattern.w)), surface.own_m_and_pattern.xyz, normal, length(fwidth(surface.world_m)));
    let colour = lit(surface, normal, to_eye, pattern, exposure(surface.world_m, normal));
    let edge = 1.0 - abs(dot(normal, to_eye));
    return vec4f(mix(colour, vec3f(0.15, 0.65, 1.0), surface.finish.z * (0.25 + 0.55 * edge * edge)), 1.0);
}

@fragment
fn ground(surface: Surface) -> @location(0) vec4f {
    let blur_m = fwidth(surface.world_m.xy);
    let from_line_m = abs(fract(surface.world_m.xy * 4.0 + 0.5) - 0.5) / 4.0;
    let lines = saturate(1.0 - from_line_m / (blur_m * view.density)) * (1.0 - smoothstep(vec2f(0.01), vec2f(0.04), blur_m));
    let paint = mix(surface.colour.rgb, vec3f(0.5, 0.53, 0.58), 0.16 * max(lines.x, lines.y));
    let far = smoothstep(0.8, 3.0, distance(surface.world_m.xy, view.centre_m.xy) / view.radius_m);
    let open = exposure(surface.world_m, vec3f(0.0, 0.0, 1.0));
    return vec4f(mix(paint * mix(0.82, 1.0, open.x) * mix(0.9, 1.0, open.y), view.background.rgb, far), 1.0);
}

@fragment
fn tint(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let edge = 1.0 - abs(dot(normal, normalize(view.eye_m - surface.world_m)));
    let modelling = vec4f(vec3f(0.85 + 0.25 * dot(normal, view.towards_light)), 0.8 + 0.9 * edge * edge);
    return surface.colour * select(vec4f(1.0), modelling, i32(round(surface.finish.w)) == GHOST);
}

@fragment
fn depth_only() -> @location(0) vec4f {
    return vec4f();
}

struct Segment {
    @location(0) from_m_and_width_px: vec4f,
    @location(1) to_m: vec4f,
    @location(2) colour: vec4f,
}

struct Stroke {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
    // From the middle of a dot, whose edge is at 1. It is 0 all over a line.
    @location(1) in_dot: vec2f,
}

// An end behind the camera is moved along the line until it is in front.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
    return select(end, mix(end, other, end.z / (end.z - other.z)), end.z < 0.0 && other.z > 0.0);
}

// A line is drawn a little nearer than it is, so that one on a surface shows.
fn lifted(world_m: vec3f) -> vec4f {
    return view.clip_from_world * vec4f(mix(world_m, view.eye_m, 0.002), 1.0);
}

@vertex
fn widen(@builtin(vertex_index) index: u32, segment: Segment) -> Stroke {
    let corner = vec2f(f32((0x16u >> index) & 1u), f32((0x34u >> index) & 1u)) * 2.0 - 1.0;
    let start = lifted(segment.from_m_and_width_px.xyz);
    let end = lifted(segment.to_m.xyz);
    let a = in_front(start, end);
    let b = in_front(end, start);
    let is_dot = all(segment.from_m_and_width_px.xyz == segment.to_m.xyz);
    let along = normalize((b.xy / b.w - a.xy / a.w) * view.size_px + vec2f(1e-6, 0.0));
    let outwards = select(vec2f(-along.y, along.x) * corner.y, corner, is_dot);
    let clip = select(a, b, corner.x > 0.0);
    let shift = outwards * segment.from_m_and_width_px.w * view.density / view.size_px * clip.w;
    return Stroke(vec4f(clip.xy + shift, clip.zw), segment.colour, select(vec2f(), corner, is_dot));
}

fn coverage(stroke: Stroke) -> f32 {
    return stroke.colour.a * (1.0 - smoothstep(0.8, 1.0, length(stroke.in_dot)));
}

@fragment
fn line(stroke: Stroke) -> @location(0) vec4f {
    return vec4f(stroke.colour.rgb, coverage(stroke));
}

@fragment
fn hidden_line(stroke: Stroke) -> @location(0) vec4f {
    return vec4f(stroke.colour.rgb, coverage(stroke) * select(0.3, 0.9, any(stroke.in_dot != vec2f())));
}
