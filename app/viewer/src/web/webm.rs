//! The least WebM that holds one VP8 track and can be sought in.

pub struct Frame {
    pub time_ms: u64,
    pub is_key: bool,
    pub bytes: Vec<u8>,
}

pub fn file(frames: &[Frame], [width_px, height_px]: [u32; 2], duration_ms: f64) -> Vec<u8> {
    let header =
        element(0x1A45_DFA3, &[element(0x4282, &[b"webm"]), number(0x4287, 2), number(0x4285, 2)]);
    // The time scale, the duration, and the program's name twice.
    let info = [
        number(0x2A_D7B1, 1_000_000),
        element(0x4489, &[duration_ms.to_be_bytes()]),
        element(0x4D80, &[b"Recount"]),
        element(0x5741, &[b"Recount"]),
    ];
    let picture = element(0xE0, &[number(0xB0, width_px.into()), number(0xBA, height_px.into())]);
    // The track's number, id, type, codec and size.
    let track = element(
        0xAE,
        &[number(0xD7, 1), number(0x73C5, 1), number(0x83, 1), element(0x86, &[b"V_VP8"]), picture],
    );
    let head = [element(0x1549_A966, &info), element(0x1654_AE6B, &[track])].concat();

    let runs: Vec<_> = frames.chunk_by(|_, next| !next.is_key).collect();
    let clusters: Vec<_> = runs.iter().map(|run| cluster(run)).collect();
    // Every number has eight bytes, so the index's own length does not depend on where it points.
    let index = |mut position: usize| {
        let point = |(run, cluster): (&&[Frame], &Vec<u8>)| {
            let place = element(0xB7, &[number(0xF7, 1), number(0xF1, position as u64)]);
            position += cluster.len();
            element(0xBB, &[number(0xB3, run[0].time_ms), place])
        };
        element(0x1C53_BB6B, &runs.iter().zip(&clusters).map(point).collect::<Vec<_>>())
    };
    let index = index(head.len() + index(0).len());
    [header, element(0x1853_8067, &[head, index, clusters.concat()])].concat()
}

fn cluster(frames: &[Frame]) -> Vec<u8> {
    let start_ms = frames[0].time_ms;
    let block = |Frame { time_ms, is_key, bytes }: &Frame| {
        let [high, low] = ((time_ms - start_ms) as u16).to_be_bytes();
        element(0xA3, &[&[0x81, high, low, u8::from(*is_key) << 7][..], bytes])
    };
    element(
        0x1F43_B675,
        &[number(0xE7, start_ms)].into_iter().chain(frames.iter().map(block)).collect::<Vec<_>>(),
    )
}

fn number(id: u32, value: u64) -> Vec<u8> {
    element(id, &[value.to_be_bytes()])
}

fn element(id: u32, contents: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let length: usize = contents.iter().map(|content| content.as_ref().len()).sum();
    let mut bytes = [
        &id.to_be_bytes()[id.leading_zeros() as usize / 8..],
        &(1 << 56 | length as u64).to_be_bytes(),
    ]
    .concat();
    contents.iter().for_each(|content| bytes.extend(content.as_ref()));
    bytes
}
