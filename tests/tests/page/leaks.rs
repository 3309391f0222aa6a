//! Going through episode after episode must leave nothing behind.

use recount_tests::browser::{Browser, Graphics, patiently};
use serde_json::json;

/// Keeps hold of the page's wasm memories, and counts the GPU's live objects. It also drops the
/// drawing itself, which is slow in software and holds nothing.
const PROBES: &str = "
    self.memories = new Set();
    for (const name of ['instantiate', 'instantiateStreaming']) (make => WebAssembly[name] = async (...all) => {
        const made = await make(...all), memory = (made.instance ?? made).exports.memory;
        return memory && memories.add(memory), made;
    })(WebAssembly[name]);

    self.gpuObjects = new Set();
    const after = (owner, name, then) => (call => owner[name] = function (...all) {
        const result = call.apply(this, all);
        return then(result, all[0], this), result;
    })(owner[name]);
    const gl = WebGL2RenderingContext.prototype;
    for (const kind of ['Buffer', 'Texture', 'Framebuffer', 'Renderbuffer', 'Program', 'Sampler', 'VertexArray']) {
        after(gl, 'create' + kind, it => gpuObjects.add(it));
        after(gl, 'delete' + kind, (_, it) => gpuObjects.delete(it));
    }
    for (const name of Object.keys(gl)) if (/^(draw(Arrays|Elements)|clear(Buffer|$)|blit)/.test(name)) gl[name] = () => {};
    if (self.GPUDevice) {
        for (const kind of ['Buffer', 'Texture']) {
            after(GPUDevice.prototype, 'create' + kind, it => gpuObjects.add(it));
            after(self['GPU' + kind].prototype, 'destroy', (_, __, it) => gpuObjects.delete(it));
        }
        GPUQueue.prototype.submit = () => {};
    }";

/// Each with how much it may grow. One episode's worth of any, times the episodes, is far more.
fn held(browser: &Browser) -> [(&'static str, f64, f64); 5] {
    // A frame's buffers are let go only when a later one is drawn.
    browser.eval(
        "(async () => { for (let n = 0; n < 4; n++) dispatchEvent(new Event('resize')), await new Promise(requestAnimationFrame) })()",
    );
    browser.devtools("HeapProfiler.collectGarbage", json!({}));
    let counters = browser.devtools("Memory.getDOMCounters", json!({}));
    [
        (
            "wasm bytes",
            browser.eval("[...memories].reduce((sum, it) => sum + it.buffer.byteLength, 0)"),
            3e6,
        ),
        (
            "heap bytes",
            browser.devtools("Runtime.getHeapUsage", json!({}))["usedSize"].clone(),
            1.5e6,
        ),
        ("nodes", counters["nodes"].clone(), 500.0),
        ("listeners", counters["jsEventListeners"].clone(), 50.0),
        ("GPU objects", browser.eval("gpuObjects.size"), 50.0),
    ]
    .map(|(name, amount, slack)| (name, amount.as_f64().unwrap(), slack))
}

fn assert_no_growth(graphics: Graphics, source: &str, episodes: usize, is_drawn: &str) {
    let browser = Browser::with_graphics(graphics, "#/none");
    browser.prepare(PROBES);
    // The page around the picture is still drawn.
    let screen = json!({"width": 400, "height": 400, "deviceScaleFactor": 1, "mobile": false});
    browser.devtools("Emulation.setDeviceMetricsOverride", screen);
    browser.load(&format!("#/episodes?source={source}"));
    browser.wait_for_status("finished");
    let open = |count: usize| {
        for n in (0..episodes).cycle().take(count) {
            browser.eval(&format!("($('.scrubber')?.classList.add('old'), self.frames_before = Number($('#stage canvas')?.dataset.frames ?? 0), location.hash = '#/episode?source={source}&n={n}')"));
            browser.wait_for(&format!("$('.scrubber:not(.old)') !== null && {is_drawn}"), true);
        }
    };
    open(episodes.max(10));
    let before = held(&browser);
    open(200);

    // What is still in use is let go in time. What has leaked never is.
    let mut after = before;
    let settled = patiently(|| {
        after = held(&browser);
        let mut pairs = before.iter().zip(after);
        pairs.all(|((_, before, slack), (_, after, _))| after <= before + slack).then_some(())
    });
    println!("From {before:?}\nto {after:?}");
    assert!(settled.is_some(), "something grew by more than its slack");
}

#[test]
fn two_hundred_drawings() {
    assert_no_growth(Graphics::Neither, "example.drawings", 40, "true");
}

fn assert_no_growth_in_3d(graphics: Graphics, backend: &str) {
    let canvas = format!("$('#stage[data-backend={backend}] canvas')");
    let is_drawn = format!("{canvas}?.dataset.frames > frames_before && gpuObjects.size > 0");
    assert_no_growth(graphics, "example.bowl", 5, &is_drawn);
}

#[test]
fn two_hundred_placements_on_webgl2() {
    assert_no_growth_in_3d(Graphics::WebGl, "webgl2");
}

#[test]
fn two_hundred_placements_on_webgpu() {
    assert_no_growth_in_3d(Graphics::Both, "webgpu");
}
