//! What is left of sessions whose transcripts were deleted: the lines that the person typed.

use providers::{TypedRequest, Window};

use super::History;

impl History {
    /// With its source, each request in the window that names no session that we have. Those from before agents named the
    /// session may still have one.
    pub fn requests_without_transcript(&self, window: Window) -> Vec<(&'static str, TypedRequest)> {
        let mut found = Vec::new();
        for known in &self.sources {
            let provider = known.provider;
            let Some(source) = self.settings.sources.iter().find(|source| source.provider.name() == provider.name())
            else {
                continue;
            };
            let mut requests = provider.typed_requests(&source.roots, window, &self.scan);
            requests.retain(|request| request.session_id.as_ref().is_none_or(|id| !known.positions.contains_key(id)));
            if requests.iter().any(|request| request.folder.is_none()) {
                let folders = provider.former_folders(&source.roots, &self.scan);
                for request in requests.iter_mut().filter(|request| request.folder.is_none()) {
                    request.folder = request.session_id.as_ref().and_then(|id| folders.get(id)).cloned();
                }
            }
            found.extend(requests.into_iter().map(|request| (provider.name(), request)));
        }
        found
    }
}
