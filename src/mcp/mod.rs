//! The MCP door. It decodes a request, calls a query off the runtime, and wraps the outcome.

mod definitions;
mod handler;

use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceExt;
use transport::Lifetime;

use crate::history::Settings;
use handler::Handler;

pub fn serve(settings: Arc<Settings>, idle_timeout: Option<Duration>) -> std::io::Result<()> {
    let lifetime = Arc::new(Lifetime::default());
    transport::serve(Handler::new(settings, lifetime.clone()).into_dyn(), &lifetime, idle_timeout)
}
