//! libFuzzer on one target. `cargo xtask fuzz` builds and runs it.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use recount_fuzz::Target;

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let target = Target::named(&env::var("RECOUNT_FUZZ_TARGET").expect("a target is named"));
    let corpus = env::args().next_back().expect("the corpus comes last");
    for (index, seed) in target.seeds().enumerate() {
        // To run one case again, a file stands in the corpus's place.
        _ = fs::write(format!("{corpus}/seed-{index}"), seed);
    }
    target
});

libfuzzer_sys::fuzz_target!(init: { LazyLock::force(&TARGET); }, |input: &[u8]| {
    TARGET.run(input);
});
