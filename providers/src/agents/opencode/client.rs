//! OpenCode as our client.

use std::path::{Path, PathBuf};

use super::{EDITION, OpenCode};
use crate::{Client, Installation, Launch, Variables};

impl Client for OpenCode {
    fn resume_command(&self) -> &'static str {
        "opencode --session"
    }

    fn is_client(&self, name: &str) -> bool {
        name.to_ascii_lowercase().contains("opencode")
    }

    fn setup(&self, launch: &Launch) -> String {
        EDITION.setup(launch)
    }

    fn installation(&self, home: &Path, _: &[PathBuf], variables: Variables) -> Installation {
        EDITION.installation(home, variables)
    }
}
