//! What a Python project prints when it fails, and a session that overcomes one such error.

use crate::support::{Codex, Home};

pub const PASSED: &str = "..\n2 passed in 0.02s";
pub const ASSERTION: &str = "F.\n=== short test summary info ===\n\
    FAILED tests/test_rate.py::test_rate - assert 3 == 4\n1 failed, 1 passed in 0.02s";

pub fn missing_module(file: &str, module: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"{file}\", line 3, in <module>\n    import {module}\n\
         ModuleNotFoundError: No module named '{module}'"
    )
}

/// In Codex: `yaml` is missing, an edit does not help and is taken back, and an install does.
pub fn solved_in_codex(home: &Home, folder: &str) -> Codex {
    let mut thread = Codex::new(home, 1, folder);
    let error = missing_module("load.py", "yaml");
    thread.ask("Make the loader start").run("python load.py", &error, 1);
    thread.edit("paths.py", "PATH = []", "PATH = ['vendor']").run("python load.py", &error, 1);
    thread.run("pip install pyyaml", "Successfully installed pyyaml-6.0", 0).run("python load.py", "loaded", 0);
    thread.edit("paths.py", "PATH = ['vendor']", "PATH = []").say("The loader starts.");
    thread
}
