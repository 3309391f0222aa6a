//! However a file is damaged, reading ends, does not panic, and says something.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::npz::{episode_with, two_actions};
use crate::{BUFFER, BUFFER_VARIANTS, Files, Yield, line, read_file, read_folder, unzip, zip};

#[derive(Clone, Debug)]
struct Damage {
    changes: Vec<(Index, u8)>,
    cut: Option<Index>,
}

impl Damage {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let length = bytes.len();
        self.changes.iter().for_each(|(at, byte)| bytes[at.index(length)] = *byte);
        bytes.truncate(self.cut.map_or(length, |at| at.index(length)));
    }
}

fn damage() -> impl Strategy<Value = Damage> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"\0\x01\xff09-[]{}\",\n".to_vec())];
    let changes = prop::collection::vec((any::<Index>(), byte), 0..4);
    (changes, prop::option::weighted(0.2, any::<Index>()))
        .prop_map(|(changes, cut)| Damage { changes, cut })
}

fn says_something(read: &Yield) -> bool {
    !read.episodes.is_empty() || !read.errors.is_empty()
}

thread_local! {
    static VARIANTS: Files = unzip(BUFFER_VARIANTS);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_line_never_costs_its_neighbours(damage in damage()) {
        let mut middle = line("b").into_bytes();
        damage.apply(&mut middle);
        let read = read_file([line("first").as_bytes(), &middle, line("last").as_bytes()].join(&b'\n'));
        prop_assert_eq!((read.ids().first().copied(), read.ids().last().copied()), (Some("first"), Some("last")));
        prop_assert!(read.episodes.len() == 3 || !read.errors.is_empty() || middle.trim_ascii().is_empty());
    }

    #[test]
    fn a_damaged_zip(damage in damage()) {
        let mut bytes = BUFFER.to_vec();
        damage.apply(&mut bytes);
        prop_assert!(says_something(&read_file(bytes)));
    }

    #[test]
    fn a_damaged_array_of_an_npz(which: Index, damage in damage()) {
        let mut files = episode_with(two_actions());
        damage.apply(files.values_mut().nth(which.index(3)).unwrap());
        prop_assert!(says_something(&read_file(zip(&files))));
    }

    #[test]
    fn a_damaged_file_of_a_buffer_in_any_codec(which: Index, damage in damage()) {
        let mut files = VARIANTS.with(Files::clone);
        let path = files.keys().nth(which.index(files.len())).unwrap().clone();
        files.retain(|other, _| other.split('/').next() == path.split('/').next());
        damage.apply(files.get_mut(&path).unwrap());
        prop_assert!(says_something(&read_folder(files)));
    }
}
