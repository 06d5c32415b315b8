//! A question that does not hold up the turn. Its answer comes later, as a message in the user's role.

use crate::kit::json::{self, Raw, record};
use crate::kit::out::{Out, Place};
use crate::text::element;
use crate::{Action, Call, Kind, Outcome, Text};

pub const TOOL: &str = "request_user_input_async";
const REPLY_TAG: &str = "send_user_message_question_reply";

record!(Replies { list });
record!(Reply { question, answer });

/// The arguments of the question that is open.
#[derive(Default)]
pub struct OpenQuestion(Option<String>);

impl OpenQuestion {
    pub fn ask(&mut self, arguments: String, place: &Place, out: &mut Out) {
        self.close(Outcome::Succeeded, place, out);
        self.0 = Some(arguments);
    }

    /// False for a message that is no reply.
    pub fn take_reply(&mut self, content: Raw, place: &Place, out: &mut Out) -> bool {
        if !content.json().contains(REPLY_TAG) {
            return false;
        }
        let text = content.text();
        let Some(list) = element(&text, REPLY_TAG).filter(|_| text.trim_start().starts_with('<')) else { return false };
        self.close(Outcome::Succeeded, place, out);
        let wrapped = format!("{{\"list\":{list}}}");
        for reply in json::object::<Replies>(&wrapped).unwrap_or_default().list.list::<Reply>() {
            out.emit(place, Kind::Answer { question: &reply.question.str(), answer: &reply.answer.str() });
        }
        true
    }

    /// The call is emitted here and not where it was made, as the turn may end on it.
    pub fn close(&mut self, outcome: Outcome, place: &Place, out: &mut Out) {
        if let Some(arguments) = self.0.take() {
            let action = Action::Question { arguments: &arguments };
            out.emit(
                place,
                Kind::Call(Call { tool: TOOL, action, outcome, output: Text::default(), changes: Vec::new() }),
            );
        }
    }
}
