//! Runs an MCP service on stdio.
//!
//! This crate is internal to `session-insight` and offers no stable API. It stands apart so that the protocol's generic
//! code, which handles a few short lines, is built without optimization.

mod input;
mod lifetime;

use std::sync::Arc;
use std::time::Duration;

use rmcp::service::DynService;
use rmcp::{RoleServer, ServiceExt};

pub use lifetime::Lifetime;

const RELAY_BYTES: usize = 64 << 10;
const WINDING_UP_TIME: Duration = Duration::from_millis(150);

/// Serves until the client hangs up, or has been idle for `idle_timeout`.
pub fn serve(
    service: Box<dyn DynService<RoleServer>>,
    lifetime: &Arc<Lifetime>,
    idle_timeout: Option<Duration>,
) -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (requests, relayed) = tokio::io::duplex(RELAY_BYTES);
    runtime.spawn(input::relay(lifetime.watch(tokio::io::stdin()), relayed));
    let transport = (requests, tokio::io::stdout());
    runtime.block_on(async {
        // A client that hangs up before its first request makes `serve` fail, which is a clean exit too.
        let serving = async { service.serve(transport).await.ok()?.waiting().await.ok() };
        tokio::select! {
            _ = serving => {}
            () = lifetime.ended(idle_timeout) => {}
        }
    });
    // Scans have been told to stop, and get a moment to remove what they made. A read of stdin cannot be cancelled.
    runtime.shutdown_timeout(WINDING_UP_TIME);
    Ok(())
}
