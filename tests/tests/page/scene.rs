//! The 3D viewer, under each backend and under none.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::sync::Arc;

use std::fs;

use audit::Seen;
use fantoccini::key::Key;
use formats::{Input, Reader, libero};
use protocol::takes;
use recount_tests::browser::{Browser, Graphics};
use recount_tests::demos::BOWL;
use recount_tests::project;
use serde_json::json;

const BOWL_AT_60: &str = "#/episode?source=example.bowl&n=0&t=60";
const FRAMES: &str = "Number($('#stage canvas')?.dataset.frames ?? 0)";
const IS_SHARP: &str = "Math.abs($('#stage canvas').width - devicePixelRatio * $('#stage').getBoundingClientRect().width) <= 1";
/// Two pictures agree if a channel differs by under the first on average, and by over the second
/// in under the third share of them. Backends place their samples differently along edges.
const TOLERANCE: (f64, u8, f64) = (1.0, 24, 0.005);

fn wait_for_frame(browser: &Browser, backend: &str) {
    browser.wait_for(&format!("{FRAMES} > 0 && $('#stage').dataset.backend"), backend);
}

fn viewers_fetched(browser: &Browser) -> BTreeSet<String> {
    let requests = browser.server.requests();
    requests
        .iter()
        .filter_map(|it| Some(it.split_once("/viewer-")?.1.strip_suffix("_bg.wasm")?.to_owned()))
        .collect()
}

/// RGBA and the size.
fn saved_picture(browser: &Browser) -> (Vec<u8>, [u32; 2]) {
    let name = format!(
        "put_the_blue_bowl_on_the_plate-demo_0-state-{}.png",
        browser.eval("$('#step').textContent").as_str().unwrap()
    );
    let mut decoder =
        png::Decoder::new(Cursor::new(browser.download_bytes("#save-picture", &name)));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    (pixels, [frame.width, frame.height])
}

fn do_agree(a: &[u8], b: &[u8]) -> bool {
    let differences = || a.iter().zip(b).map(|(a, b)| a.abs_diff(*b));
    let mean = differences().map(f64::from).sum::<f64>() / a.len() as f64;
    let far = differences().filter(|&difference| difference > TOLERANCE.1).count() as f64
        / a.len() as f64;
    println!("The mean difference is {mean:.3}, and {:.3}% are far off.", 100.0 * far);
    a.len() == b.len() && mean < TOLERANCE.0 && far < TOLERANCE.2
}

fn native_picture(moment: f64, size_px: [u32; 2]) -> Vec<u8> {
    let (mut items, mut stage) = (Vec::new(), viewer::Stage::default());
    Reader::read(
        vec![("bowl".into(), Ok(Input::File(Arc::new(fs::read(project(BOWL)).unwrap()))))],
        libero::read,
        &mut |item| items.push(item),
    );
    let Some(Seen::Placement(study)) = audit::check(&mut items[0], worlds::play).seen else {
        panic!("not a placement")
    };
    stage.show(vec![takes::of_placement(&study)]);
    stage.moment = moment;
    render::offscreen::Offscreen::new()
        .unwrap()
        .picture(&stage.views(), stage.background(), size_px)
        .unwrap()
}

#[test]
fn webgpu_webgl2_and_the_native_renderer_draw_the_same_picture() {
    let browser = Browser::with_graphics(Graphics::Both, BOWL_AT_60);
    wait_for_frame(&browser, "webgpu");
    assert_eq!(viewers_fetched(&browser), ["webgpu".into()].into());
    let (webgpu, size_px) = saved_picture(&browser);

    browser.load(&format!("{BOWL_AT_60}&gpu=webgl2"));
    wait_for_frame(&browser, "webgl2");
    assert!(do_agree(&webgpu, &saved_picture(&browser).0));
    assert!(do_agree(&webgpu, &native_picture(60.0, size_px)));
    // The tolerance is tight enough to tell a quarter of a second.
    assert!(!do_agree(&webgpu, &native_picture(65.0, size_px)));
    let is_blue = |[red, green, blue, _]: &&[u8; 4]| *blue > 120 && red < &90 && green < &150;
    assert!(webgpu.as_chunks().0.iter().filter(is_blue).count() > 500, "the bowl is not there");
}

#[test]
fn without_webgpu_only_webgl2_is_fetched_and_a_lost_context_is_replaced() {
    let browser = Browser::with_graphics(Graphics::WebGl, "#/episodes?source=example.bowl");
    browser.wait_for_status("finished");
    assert!(viewers_fetched(&browser).is_empty());
    browser.click("#episode-0");
    wait_for_frame(&browser, "webgl2");
    assert_eq!(viewers_fetched(&browser), ["webgl2".into()].into());

    let before = saved_picture(&browser);
    browser.eval("(window.old = $('#stage canvas')).getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
    browser.wait_for(&format!("$('#stage canvas') != old && {FRAMES} > 0"), true);
    assert!(saved_picture(&browser) == before);
}

#[test]
fn a_lost_device_is_replaced_and_one_that_is_always_lost_gives_way_to_webgl2() {
    let browser = Browser::with_graphics(Graphics::Both, "#/none");
    let watch = "const request = GPUAdapter.prototype.requestDevice; GPUAdapter.prototype.requestDevice = async function (wanted) { \
        window.device = await request.call(this, wanted); if (window.isDoomed) setTimeout(() => device.destroy()); return device }";
    browser.devtools(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({"source": format!("if (self.GPUAdapter) {{ {watch} }}")}),
    );
    browser.load(BOWL_AT_60);
    wait_for_frame(&browser, "webgpu");
    let before = saved_picture(&browser);
    browser.eval("(window.old = $('#stage canvas'), device.destroy())");
    browser.wait_for(
        &format!("$('#stage canvas') != old && {FRAMES} > 0 && $('#stage').dataset.backend"),
        "webgpu",
    );
    assert!(saved_picture(&browser) == before);

    browser.eval("(window.isDoomed = true, device.destroy())");
    wait_for_frame(&browser, "webgl2");
    assert!(do_agree(&before.0, &saved_picture(&browser).0));
}

#[test]
fn with_neither_backend_the_verdict_and_the_timeline_still_work() {
    let browser = Browser::with_graphics(Graphics::Neither, BOWL_AT_60);
    browser.expect("#no-3d", "WebGL2: this browser does not offer it");
    browser.expect("#verdict", "Succeeded at state 91");
    browser.press(Key::End);
    browser.expect("#conditions h2", "State 124goal met");
    browser.wait_for("$('.plot path').getAttribute('d').split('L').length", 125);
    assert!(viewers_fetched(&browser).is_empty());
}

#[test]
fn the_mouse_fingers_and_keys_move_the_camera_and_nothing_is_drawn_in_between() {
    let browser =
        Browser::with_graphics(Graphics::WebGl, &format!("{BOWL_AT_60}&camera=0_30_1000_0_0_900"));
    wait_for_frame(&browser, "webgl2");
    let camera = |index: usize| {
        format!("Number(new URLSearchParams(location.hash).get('camera')?.split('_')[{index}])")
    };
    let [azimuth, elevation, distance, target_y] = [0, 1, 2, 4].map(camera);
    let [x, y] = ["x + it.width / 2", "y + it.height / 2"].map(|middle| {
        browser
            .eval(&format!("(it => it.{middle})($('#stage').getBoundingClientRect())"))
            .as_f64()
            .unwrap()
    });
    let mouse = |kind: &str, dx: f64, button: &str| {
        let buttons = if kind == "mouseReleased" {
            0
        } else if button == "left" {
            1
        } else {
            2
        };
        browser.devtools("Input.dispatchMouseEvent", json!({"type": kind, "x": x + dx, "y": y, "button": button, "buttons": buttons, "clickCount": 1}));
    };
    let drag = |button| {
        [("mousePressed", 0.0), ("mouseMoved", 60.0), ("mouseReleased", 60.0)]
            .map(|(kind, dx)| mouse(kind, dx, button))
    };
    drag("right");
    browser.wait_for(&format!("{target_y} < -30 && {azimuth}"), 0);
    drag("left");
    browser.wait_for(&format!("{azimuth} < -10 && {elevation}"), 30);
    browser.devtools(
        "Input.dispatchMouseEvent",
        json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 200}),
    );
    browser.wait_for(&format!("{distance} > 1200"), true);

    for (kind, spread) in
        [("touchStart", 30.0), ("touchMove", 60.0), ("touchMove", 90.0), ("touchEnd", 90.0)]
    {
        let fingers =
            [(0, -spread), (1, spread)].map(|(id, dx)| json!({"id": id, "x": x + dx, "y": y}));
        browser.devtools("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": fingers}));
    }
    browser.wait_for(&format!("{distance} < 500"), true);

    browser.eval("$('#stage').focus()");
    browser.press(Key::Up);
    browser.wait_for(&format!("{elevation} + ' at ' + $('#step').textContent"), "40 at 60");
    browser.press("0");
    browser.wait_for("location.hash.includes('camera')", false);

    let frames_after = |ticks: usize| {
        browser.eval(&format!("(async () => {{ for (let it = 0; it < {ticks}; it++) await new Promise(requestAnimationFrame); return {FRAMES} }})()"))
    };
    frames_after(4);
    browser.wait_for(IS_SHARP, true);
    let frames = frames_after(4);
    assert_eq!(frames_after(20), frames);

    // What is followed is in the middle, so a click there names it.
    browser.eval("location.hash += '&follow=plate_1_main&camera=top'");
    browser.wait_for(&format!("{FRAMES} > {frames}"), true);
    ["mousePressed", "mouseReleased"].into_iter().for_each(|kind| mouse(kind, 0.0, "left"));
    browser.expect("#picked", "plate_1_main at state 60");

    browser.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 900, "height": 700, "deviceScaleFactor": 2, "mobile": false}),
    );
    browser.wait_for(&format!("{IS_SHARP} && devicePixelRatio"), 2);
}

#[test]
fn a_replay_is_saved_as_a_video_that_plays() {
    let browser = Browser::with_graphics(Graphics::WebGl, BOWL_AT_60);
    wait_for_frame(&browser, "webgl2");
    browser.eval(
        "(make => URL.createObjectURL = blob => window.saved = make(blob))(URL.createObjectURL)",
    );
    browser.press("+++");
    assert!(
        browser.download_bytes("#save-video", "put_the_blue_bowl_on_the_plate-demo_0.webm").len()
            > 20_000
    );
    browser.eval("void Object.assign(window.video = document.createElement('video'), {src: saved, currentTime: 0.7})");
    // 124 steps at 8 times 20 a second end on the 25th frame at 30 a second, which stays for 15 more.
    browser.wait_for("video.readyState > 1 && [video.videoWidth, video.videoHeight, Math.round(video.duration * 30)]", json!([1280, 720, 40]));
    let blue = "(it => (it.drawImage(video, 0, 0), it.getImageData(0, 0, 1280, 720).data))(new OffscreenCanvas(1280, 720).getContext('2d'))\
        .filter((red, at, all) => at % 4 == 0 && red < 90 && all[at + 2] > 120).length > 1000";
    browser.wait_for(blue, true);
}
