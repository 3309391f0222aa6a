//! The Python package's own tests, on the installed wheel.

use recount_tests::{packaged_python, project};

#[test]
fn the_python_package_passes_its_tests() {
    let mut pytest = packaged_python();
    pytest.args(["-m", "pytest", "-q", "-p", "no:cacheprovider"]).arg(project("python/tests"));
    let output = pytest.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
}
