//! The MCP door, on stdio: the only async code. It decodes, calls a query off the runtime, and wraps the outcome.

mod definitions;
mod handler;
mod input;
mod lifetime;

use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceExt;

use crate::history::Settings;
use handler::Handler;
use lifetime::Lifetime;

const RELAY_BYTES: usize = 64 << 10;
const WINDING_UP_TIME: Duration = Duration::from_millis(150);

/// Serves until the client hangs up, or has been idle for `idle_timeout`.
pub fn serve(settings: Arc<Settings>, idle_timeout: Option<Duration>) -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let lifetime = Arc::new(Lifetime::default());
    let (requests, relayed) = tokio::io::duplex(RELAY_BYTES);
    runtime.spawn(input::relay(lifetime.watch(tokio::io::stdin()), relayed));
    let transport = (requests, tokio::io::stdout());
    let handler = Handler::new(settings, lifetime.clone());
    runtime.block_on(async {
        // A client that hangs up before its first request makes `serve` fail, which is a clean exit too.
        let serving = async { handler.serve(transport).await.ok()?.waiting().await.ok() };
        tokio::select! {
            _ = serving => {}
            () = lifetime.ended(idle_timeout) => {}
        }
    });
    // Scans have been told to stop, and get a moment to remove what they made. A read of stdin cannot be cancelled.
    runtime.shutdown_timeout(WINDING_UP_TIME);
    Ok(())
}
