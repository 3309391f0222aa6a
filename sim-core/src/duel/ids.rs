//! Names and seeds that follow from a duel's public inputs.

use sha2::{Digest, Sha256};

use super::Generator;

const SCENE_CANDIDATES: usize = 20;

pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn model_key(repo: &str, revision: &str) -> String {
    sha256_hex(format!("{repo}@{revision}"))[..16].to_owned()
}

/// Each model is its key and its revision. Schema 6 has no track.
pub fn duel_id(
    spec_version: u32,
    track: Option<&str>,
    challenger: [&str; 2],
    king: Option<[&str; 2]>,
) -> String {
    let version = spec_version.to_string();
    let parts =
        [&*version].into_iter().chain(track).chain(challenger).chain(king.unwrap_or(["none"; 2]));
    sha256_hex(parts.collect::<Vec<_>>().join("|"))
}

pub fn event_id(kind: &str, track: Option<&str>, block: u64, subject: &str) -> String {
    let track = track.map(|track| format!("{track}|")).unwrap_or_default();
    sha256_hex(format!("event|{kind}|{track}{block}|{subject}"))
}

pub fn unit_seed(duel_id: &str, skill: &str, index: u64) -> u32 {
    let digest = Sha256::digest(format!("{duel_id}|{skill}|{index}"));
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// Schema 6: for run 0, 1, 2 and so on of a task, the seeds that its scene may have.
/// `entropy` is `<block>:<hash>` of the chain, if the duel has one.
pub fn scene_seed_candidates(
    duel_id: &str,
    entropy: Option<&str>,
    task: &str,
) -> impl Iterator<Item = Vec<u64>> + use<> {
    let parts: Vec<_> =
        ["vector/units/3", duel_id].into_iter().chain(entropy).chain([task]).collect();
    let mut generator = Generator::counting_from_zero(&parts);
    std::iter::repeat_with(move || {
        // The second half is for the demonstration, whose seed is not published.
        let mut seeds = Vec::new();
        while seeds.len() < 2 * SCENE_CANDIDATES {
            let seed = 2_000_000 + generator.below(2_145_483_647);
            if !seeds.contains(&seed) {
                seeds.push(seed);
            }
        }
        seeds.truncate(SCENE_CANDIDATES);
        seeds
    })
}
