//! A server on the official Rust SDK, before and after each remedy. `../../remedies.ts` runs it.
#![allow(dead_code)]

use std::{env, error::Error, sync::Arc};

use rmcp::{
    ServiceExt,
    handler::server::wrapper::Parameters,
    tool, tool_router,
    transport::{
        StreamableHttpService, stdio, streamable_http_server::session::local::LocalSessionManager,
    },
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
struct OptionalBefore {
    #[schemars(extend("x-mcp-header" = "Region"))]
    region: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct OptionalAfter {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("x-mcp-header" = "Region"))]
    region: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Site {
    #[schemars(extend("x-mcp-header" = "Zone"))]
    zone: String,
}

#[derive(Deserialize, JsonSchema)]
struct NestedBefore {
    site: Option<Site>,
}

#[derive(Deserialize, JsonSchema)]
struct NestedAfter {
    site: Option<InlineSite>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
struct InlineSite {
    #[schemars(extend("x-mcp-header" = "Zone"))]
    zone: String,
}

#[derive(Deserialize, JsonSchema)]
enum Tier {
    /// A doc comment makes the enum a `oneOf`, which inlining alone would not mend.
    Free,
    Paid,
}

#[derive(Deserialize, JsonSchema)]
struct EnumBefore {
    #[schemars(extend("x-mcp-header" = "Tier"))]
    tier: Tier,
}

#[derive(Deserialize, JsonSchema)]
struct EnumAfter {
    #[schemars(extend("x-mcp-header" = "Tier", "type" = "string"))]
    tier: Tier,
}

#[derive(Clone)]
struct Remedies;

#[tool_router(server_handler)]
impl Remedies {
    #[tool]
    fn optional_before(&self, _: Parameters<OptionalBefore>) {}
    #[tool]
    fn optional_after(&self, _: Parameters<OptionalAfter>) {}
    #[tool]
    fn nested_before(&self, _: Parameters<NestedBefore>) {}
    #[tool]
    fn nested_after(&self, _: Parameters<NestedAfter>) {}
    #[tool]
    fn enum_before(&self, _: Parameters<EnumBefore>) {}
    #[tool]
    fn enum_after(&self, _: Parameters<EnumAfter>) {}
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let Some(port) = env::args().nth(2) else {
        Remedies.serve(stdio()).await?.waiting().await?;
        return Ok(());
    };
    let sessions = Arc::new(LocalSessionManager::default());
    let service = StreamableHttpService::new(|| Ok(Remedies), sessions, Default::default());
    let listener = tokio::net::TcpListener::bind(format!("127.0.0.1:{port}")).await?;
    axum::serve(listener, axum::Router::new().nest_service("/mcp", service)).await?;
    Ok(())
}
