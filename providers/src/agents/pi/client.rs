//! pi as our client. It runs no commands as hooks.

use std::path::{Path, PathBuf};

use super::{Pi, settings_folder};
use crate::kit::files;
use crate::{Client, Installation, Launch, Variables};

impl Client for Pi {
    fn resume_command(&self) -> &'static str {
        "pi --session"
    }

    fn is_client(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("pi")
    }

    /// Past 20 KB a result loses its middle.
    fn max_result_bytes(&self) -> Option<usize> {
        Some(20_000)
    }

    fn setup(&self, launch: &Launch) -> String {
        // Otherwise the tools can be reached only from scripts.
        let settings = launch.server_settings(&[("exposure", "direct".into())]);
        format!("# Merge this into ~/.pi/agent/mcp.json:\n{settings:#}\n")
    }

    fn installation(&self, home: &Path, _: &[PathBuf], variables: Variables) -> Installation {
        let is_registered = files::registers_us(&settings_folder(home, variables).join("mcp.json"));
        Installation { is_registered, ..Installation::default() }
    }
}
