//! Which of the scan's problems an answer tells of.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use providers::{Tally, Window};

use super::{Filter, History, Session};

impl History {
    /// What could not be read.
    pub fn tally(&self) -> Tally {
        let mut tally = self.scan.tally();
        if let Some(window) = self.asked_window.get().filter(|window| !window.is_open()) {
            self.drop_other_days(&mut tally, *window);
        }
        if self.settings.has_exclusions() && !(tally.unreadable.is_empty() && tally.skipped.is_empty()) {
            self.hide_paths(&mut tally);
        }
        tally
    }

    /// Files outside the window are looked into too, but damage there costs the answer nothing.
    fn drop_other_days(&self, tally: &mut Tally, window: Window) {
        if tally.skipped.is_empty() {
            return;
        }
        // A file is named alone, and a database together with a session's id.
        let keys = |session: &Session| [String::new(), session.id.clone()].map(|id| (session.path().to_owned(), id));
        let damaged = self
            .listed()
            .flat_map(|session| session.known_nested().iter().chain([session]))
            .filter(|session| keys(session).iter().any(|key| tally.skipped.contains_key(key)));
        let elsewhen: Vec<_> = damaged.filter(|session| session.lies_outside(window)).flat_map(keys).collect();
        for key in elsewhen {
            tally.skipped.remove(&key);
        }
    }

    /// A path in an agent's store can spell out a hidden project, so one that is not known to be a visible session's is
    /// not named.
    fn hide_paths(&self, tally: &mut Tally) {
        let visible: Vec<Session> =
            self.select(&Filter::default()).iter().flat_map(|session| self.family(session)).collect();
        let visible: HashSet<&Path> = visible.iter().map(Session::path).collect();
        let roots: Vec<&PathBuf> = self.settings.sources.iter().flat_map(|source| &source.roots).collect();
        let is_deep_in =
            |path: &Path, root: &Path| path.strip_prefix(root).is_ok_and(|inside| inside.iter().count() > 1);
        let shown = |path: PathBuf| match roots.iter().find(|root| is_deep_in(&path, root)) {
            Some(root) if !visible.contains(&*path) => root.join("…"),
            _ => path,
        };
        let Tally { unreadable, skipped, .. } = tally;
        *unreadable = std::mem::take(unreadable).into_iter().map(|(path, reason)| (shown(path), reason)).collect();
        *skipped = std::mem::take(skipped).into_iter().map(|((path, id), count)| ((shown(path), id), count)).collect();
    }
}
