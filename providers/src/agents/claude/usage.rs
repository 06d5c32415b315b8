//! Counts each response once. Every line of it repeats its usage, and early ones may hold a count from the stream's start.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::record::{Message, Usage};
use super::trace::hash;
use crate::kit::out::{Out, Place};
use crate::{Billing, Kind, Speed, Tokens};

/// Tool results can lie between the lines of a response, but other responses rarely do.
const OPEN_RESPONSES: usize = 8;

#[derive(Default)]
pub struct Meter {
    seen: FxHashSet<u64>,
    open: VecDeque<Response>,
}

struct Response {
    id: u64,
    place: Place<'static>,
    own: Count,
    /// Calls to an advisor, which the response's own count leaves out.
    advice: Vec<Count>,
}

struct Count {
    model: String,
    tokens: Tokens,
    billing: Billing,
}

impl Meter {
    pub fn count(&mut self, message: &Message, place: &Place, out: &mut Out) {
        let usage = &message.usage;
        let id = message.id.string().map_or(place.index, |id| hash(&id));
        if let Some(open) = self.open.iter_mut().rfind(|open| open.id == id) {
            open.own.tokens = open.own.tokens.combine(tokens(usage), u64::max);
            open.own.billing = open.own.billing.most(billing(usage));
            let advice = advice(usage);
            if advice.len() >= open.advice.len() {
                open.advice = advice;
            }
        } else if self.seen.insert(id) {
            let own = Count { model: message.model.str().into(), tokens: tokens(usage), billing: billing(usage) };
            self.open.push_back(Response { id, place: place.kept(), own, advice: advice(usage) });
            if self.open.len() > OPEN_RESPONSES
                && let Some(oldest) = self.open.pop_front()
            {
                oldest.close(out);
            }
        }
    }

    pub fn finish(&mut self, out: &mut Out) {
        for response in self.open.drain(..) {
            response.close(out);
        }
    }
}

impl Response {
    fn close(&self, out: &mut Out) {
        for Count { model, tokens, billing } in [&self.own].into_iter().chain(&self.advice) {
            out.emit(&self.place, Kind::Usage { model, tokens: *tokens, billing: *billing });
        }
    }
}

/// The other kinds of iteration repeat the response's own count.
fn advice(usage: &Usage) -> Vec<Count> {
    let is_regional = billing(usage).is_regional;
    let count = |call: Usage| Count {
        model: call.model.str().into(),
        tokens: tokens(&call),
        billing: Billing { is_regional, ..billing(&call) },
    };
    usage
        .iterations
        .list::<Usage>()
        .into_iter()
        .filter(|call| call.kind.str() == "advisor_message")
        .map(count)
        .collect()
}

fn tokens(usage: &Usage) -> Tokens {
    Tokens {
        input: usage.input_tokens.number(),
        cache_read: usage.cache_read_input_tokens.number(),
        cache_write: usage.cache_creation_input_tokens.number(),
        output: usage.output_tokens.number(),
    }
}

fn billing(usage: &Usage) -> Billing {
    Billing {
        hour_cache_write: usage.cache_creation.ephemeral_1h_input_tokens.number().unwrap_or(0),
        web_searches: usage.server_tool_use.web_search_requests.number().unwrap_or(0),
        speed: Speed::named(&usage.speed.str()),
        is_regional: usage.inference_geo.str() == "us",
        is_sum: false,
    }
}
