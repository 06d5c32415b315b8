//! Answers the protocol's requests.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Semaphore;
use transport::Lifetime;

use super::definitions;
use crate::history::{Progress, Settings};
use crate::query::{self, Caller, Reply};

/// Each call uses every core, so more at once would only add up their memory.
const MAX_CALLS_AT_ONCE: usize = 4;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

type Request = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

pub struct Handler {
    settings: Arc<Settings>,
    lifetime: Arc<Lifetime>,
    turns: Semaphore,
}

/// Stops a scan when its call is dropped, whatever the reason.
struct StopOnDrop(Arc<Progress>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Handler {
    pub fn new(settings: Arc<Settings>, lifetime: Arc<Lifetime>) -> Self {
        Self { settings, lifetime, turns: Semaphore::new(MAX_CALLS_AT_ONCE) }
    }

    /// The outer error is the protocol's; the inner one is for the model to read.
    async fn ask(
        &self,
        tool: &str,
        arguments: JsonObject,
        request: &Request,
    ) -> Result<Result<Reply, String>, ErrorData> {
        let tool = query::Tool::named(tool)
            .ok_or_else(|| ErrorData::invalid_params(format!("There is no tool {tool:?}."), None))?;
        let _busy = self.lifetime.busy();
        let meta = serde_json::to_value(&request.meta).unwrap_or_default();
        let mut pointers = providers::REGISTRY.iter().flat_map(|provider| provider.caller_pointers());
        let caller = Caller {
            client: Some(request.client_info().map(|client| client.name).unwrap_or_default()),
            session_id: pointers.find_map(|pointer| meta.pointer(pointer)?.as_str()).map(str::to_owned),
            ..Caller::default()
        };
        let progress = StopOnDrop(caller.progress.clone());
        let settings = self.settings.clone();
        let answered = async {
            let _turn = self.turns.acquire().await;
            let is_alone = self.turns.available_permits() + 1 == MAX_CALLS_AT_ONCE;
            let work = move || query::ask(tool, arguments, &settings, &caller);
            isolated(move || if is_alone { work() } else { on_own_threads(work) }).await
        };
        Ok(tokio::select! {
            reply = answered => reply,
            () = request.ct.cancelled() => Err("The call was cancelled.".into()),
            never = report_progress(&progress.0, request) => match never {},
        })
    }
}

/// Runs work off the runtime. A panic costs this one call.
async fn isolated<T: Send + 'static>(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Result<T, String> {
    let finished = tokio::task::spawn_blocking(work).await;
    finished
        .unwrap_or_else(|_| Err("session-insight failed on this call; that is a bug. Other calls still work.".into()))
}

/// In the shared pool, a short call would wait until a long one had read all its sessions.
fn on_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

async fn report_progress(progress: &Progress, request: &Request) -> std::convert::Infallible {
    let Some(token) = request.meta.get_progress_token() else { return std::future::pending().await };
    let mut reported = 0;
    loop {
        tokio::time::sleep(PROGRESS_INTERVAL).await;
        let (done, expected) = progress.state();
        if done > reported {
            reported = done;
            let mut notice = ProgressNotificationParam::new(token.clone(), done as f64);
            notice.total = Some(expected as f64);
            let _ = request.peer.notify_progress(notice).await;
        }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
            .with_instructions(definitions::instructions())
    }

    async fn list_tools(&self, _: Page, _: Request) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(definitions::tools()))
    }

    async fn call_tool(&self, call: CallToolRequestParams, request: Request) -> Result<CallToolResponse, ErrorData> {
        let result = match self.ask(&call.name, call.arguments.unwrap_or_default(), &request).await? {
            Ok(Reply { json, aside }) => CallToolResult::success(
                [json.value.to_string()].into_iter().chain(aside).map(ContentBlock::text).collect(),
            ),
            Err(message) => CallToolResult::error(vec![ContentBlock::text(message)]),
        };
        Ok(result.into())
    }

    async fn list_resources(&self, _: Page, _: Request) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(definitions::resources()))
    }

    async fn list_resource_templates(&self, _: Page, _: Request) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(definitions::resource_templates()))
    }

    async fn read_resource(
        &self,
        asked: ReadResourceRequestParams,
        request: Request,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let missing = |message: String| ErrorData::resource_not_found(message, None);
        let (tool, arguments) = definitions::resource_call(&asked.uri)
            .ok_or_else(|| missing(format!("There is no resource {:?}.", asked.uri)))?;
        let reply = self.ask(tool, arguments, &request).await?.map_err(missing)?;
        let contents =
            ResourceContents::text(reply.json.value.to_string(), asked.uri).with_mime_type(definitions::JSON);
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    async fn list_prompts(&self, _: Page, _: Request) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(definitions::prompts()))
    }

    async fn get_prompt(
        &self,
        asked: GetPromptRequestParams,
        request: Request,
    ) -> Result<GetPromptResponse, ErrorData> {
        let invalid = |message: String| ErrorData::invalid_params(message, None);
        let rule = definitions::PROMPTS.iter().find(|rule| rule.name == asked.name);
        let rule = rule.ok_or_else(|| invalid(format!("There is no prompt {:?}.", asked.name)))?;
        let reply = self.ask(rule.tool, asked.arguments.unwrap_or_default(), &request).await?.map_err(invalid)?;
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(
            Role::User,
            format!("{}\n\n{}", rule.task, reply.json.value),
        )])
        .into())
    }
}

#[cfg(test)]
mod tests {
    use super::isolated;

    #[tokio::test]
    async fn a_panic_in_parallel_work_costs_one_call() {
        let broken = isolated(|| Ok(rayon::join(|| 1, || -> u8 { panic!("on purpose") }))).await;
        assert!(broken.unwrap_err().contains("Other calls still work"));
        assert_eq!(isolated(|| Ok(rayon::join(|| 1, || 2))).await, Ok((1, 2)));
    }
}
