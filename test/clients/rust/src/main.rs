//! The probe for the official Rust client. `../probes.ts` describes its input and output.

use std::{error::Error, io::stdin};

use rmcp::{
    ClientLifecycleMode, ClientServiceExt,
    model::{CallToolRequestParams, ProtocolVersion},
    transport::StreamableHttpClientTransport,
};
use serde_json::Value;

async fn probe(job: &Value) -> Result<&'static str, Box<dyn Error>> {
    let transport = StreamableHttpClientTransport::from_uri(job["url"].as_str().ok_or("no url")?);
    let lifecycle = ClientLifecycleMode::Discover {
        preferred_versions: vec![ProtocolVersion::V_2026_07_28],
    };
    let client = ().serve_with_lifecycle(transport, lifecycle).await?;
    let outcome = match client.list_all_tools().await.as_deref() {
        Err(_) => "rejected",
        Ok([]) => "dropped",
        Ok([tool, ..]) => {
            let arguments = job["arguments"].as_object().ok_or("no arguments")?.clone();
            let call = CallToolRequestParams::new(tool.name.clone()).with_arguments(arguments);
            client.call_tool(call).await?;
            "kept"
        }
    };
    client.cancel().await?;
    Ok(outcome)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let jobs: Vec<Value> = serde_json::from_reader(stdin())?;
    for job in &jobs {
        println!("{}", probe(job).await?);
    }
    Ok(())
}
