//! The door for the agents' hooks. It is in the way of every command, so it is quick, and silent whatever goes wrong.

use std::io::{Read, Write};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use providers::Hooks;

use crate::history::{Settings, Source};
use crate::query::Caller;
use crate::query::hints::Occasion;

/// After this, reading stops and the best fix found so far is given.
const READING_TIME: Duration = Duration::from_millis(850);
const WINDING_UP_TIME: Duration = Duration::from_millis(100);
const MAX_PAYLOAD_BYTES: u64 = 128 << 20;

pub fn run(agent: &str, settings: Arc<Settings>) {
    let agent = agent.to_owned();
    let caller = Caller::default();
    let (sender, receiver) = mpsc::channel();
    let progress = caller.progress.clone();
    // On a thread of its own, so that not even a stalled disk or an open stdin keeps the agent waiting.
    std::thread::spawn(move || sender.send(answer(&agent, &settings, caller)));
    let reply = receiver.recv_timeout(READING_TIME).or_else(|_| {
        progress.cancel();
        receiver.recv_timeout(WINDING_UP_TIME)
    });
    if let Ok(Some(reply)) = reply {
        let _ = writeln!(std::io::stdout(), "{reply}");
    }
}

fn answer(agent: &str, settings: &Arc<Settings>, caller: Caller) -> Option<String> {
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_PAYLOAD_BYTES).read_to_end(&mut bytes).ok()?;
    let hooks = format_of(&bytes, agent, settings)?;
    let payload = hooks.parse(&bytes)?;
    let occasion = Occasion::of(&payload.event, settings.redactor)?;
    let hint = occasion.hint(&payload, settings, &Caller { session_id: Some(payload.session_id.clone()), ..caller })?;
    Some(hooks.reply(&payload, &hint))
}

/// An agent may also run the hooks that were installed for another. It is then answered in its own format, unless a hook
/// of its own is there to answer.
fn format_of(payload: &[u8], agent: &str, settings: &Settings) -> Option<&'static dyn Hooks> {
    let named = providers::named(agent).map(|provider| provider.name());
    for Source { provider, roots } in settings.sources.iter().filter(|source| Some(source.provider.name()) != named) {
        if let Some(hooks) = provider.hooks().filter(|hooks| hooks.recognises(payload)) {
            let installation = provider.installation(&settings.homes[0], roots, &|name| settings.variable(name));
            return if installation.has_hooks == Some(true) { None } else { Some(hooks) };
        }
    }
    Some(providers::hooks_of(agent))
}
