//! Our two entries, merged into a settings file. All else in it stays as it was written.

use jsonc_parser::cst::{CstInputValue, CstObject};

use super::clients::Client;

const NAME: &str = "ct-mcp";
const TOOLSETS: &str = "--toolsets";

/// Whether a command is some copy of this program, such as `ct-mcp.exe` or `ct-mcp-0.1.0`.
fn is_ours(command: &str) -> bool {
    let suffix = command.rsplit(['/', '\\']).next().and_then(|name| name.trim_end_matches(".exe").strip_prefix(NAME));
    suffix.is_some_and(|suffix| suffix.is_empty() || suffix.contains(|c: char| c.is_ascii_digit()))
}

fn text(object: &CstObject, key: &str) -> Option<String> {
    object.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}

/// With a key twice, we could change the one that the client ignores.
fn require_once(object: &CstObject, key: &str) -> Result<(), String> {
    let count = object.properties().iter().filter(|property| property.decoded_name().as_deref() == Some(key)).count();
    if count > 1 { Err(format!("it has \"{key}\" twice")) } else { Ok(()) }
}

fn object_in(parent: &CstObject, key: &str) -> Result<CstObject, String> {
    require_once(parent, key)?;
    parent.object_value_or_create(key).ok_or(format!("its \"{key}\" is not an object"))
}

fn set(
    object: &CstObject,
    key: &str,
    value: impl Into<CstInputValue> + Into<serde_json::Value> + Clone,
) -> Result<(), String> {
    require_once(object, key)?;
    match object.get(key) {
        Some(old) if old.value().and_then(|old| old.to_serde_value()) == Some(value.clone().into()) => {}
        Some(old) => old.set_value(value.into()),
        None => drop(object.append(key, value.into())),
    }
    Ok(())
}

/// The arguments of an earlier entry, which stay unless they were for another program, such as npx.
fn arguments(entry: &CstObject, binary: &str, toolsets: Option<&str>) -> Vec<String> {
    let is_kept = text(entry, "command").is_some_and(|command| command == binary || is_ours(&command));
    let old = entry
        .array_value("args")
        .filter(|_| is_kept)
        .and_then(|list| serde_json::from_value(list.to_serde_value()?).ok());
    let mut arguments: Vec<String> = old.unwrap_or_default();
    if let Some(toolsets) = toolsets {
        arguments.retain(|argument| !argument.starts_with("--toolsets="));
        match arguments.iter().rposition(|argument| argument == TOOLSETS).and_then(|at| arguments.get_mut(at + 1)) {
            Some(value) => toolsets.clone_into(value),
            None => arguments.extend([TOOLSETS, toolsets].map(str::to_owned)),
        }
    }
    arguments
}

pub(super) fn add_server(root: &CstObject, client: Client, binary: &str, toolsets: Option<&str>) -> Result<(), String> {
    let entry = object_in(&object_in(root, client.servers_key())?, NAME)?;
    let arguments = arguments(&entry, binary, toolsets);
    // An entry for the HTTP transport becomes one for stdio.
    ["url", "headers"].iter().filter_map(|key| entry.get(key)).for_each(|property| property.remove());
    if client.names_transport() || entry.get("type").is_some() {
        set(&entry, "type", "stdio")?;
    }
    set(&entry, "command", binary)?;
    set(&entry, "args", arguments)
}

/// Our Stop hook and the words of its command, if the file has one.
pub(super) fn earlier_hook(root: &CstObject, path: &str) -> Option<(CstObject, Vec<String>)> {
    let groups = root.object_value("hooks")?.array_value("Stop")?;
    let lists = groups.elements().into_iter().filter_map(|group| group.as_object()?.array_value("hooks"));
    lists.flat_map(|list| list.elements()).filter_map(|hook| hook.as_object()).find_map(|hook| {
        let words = shlex::split(&text(&hook, "command")?)?;
        matches!(&words[..], [program, first, ..] if (program == path || is_ours(program)) && first == "hook")
            .then_some((hook, words))
    })
}

pub(super) fn add_hook(root: &CstObject, binary: &str) -> Result<(), String> {
    // A shell runs it, and on Windows that is Git Bash.
    let path = if cfg!(windows) { binary.replace('\\', "/") } else { binary.to_owned() };
    let command = |flags: &[String]| {
        shlex::try_join([path.as_str(), "hook"].into_iter().chain(flags.iter().map(String::as_str)))
            .map_err(|error| error.to_string())
    };
    let hooks = object_in(root, "hooks")?;
    require_once(&hooks, "Stop")?;
    let groups = hooks.array_value_or_create("Stop").ok_or("its \"Stop\" is not a list")?;
    match earlier_hook(root, &path) {
        // What follows the program may be shell syntax, so only a plain command is pointed at this binary.
        Some((hook, words))
            if words[0] != path && words[2..].iter().all(|word| !word.contains(['|', '&', ';', '>', '<', '$'])) =>
        {
            set(&hook, "command", command(&words[2..])?)
        }
        Some(_) => Ok(()),
        None => {
            let hook = CstInputValue::Object(vec![
                ("type".into(), "command".into()),
                ("command".into(), command(&[])?.into()),
            ]);
            groups.append(CstInputValue::Object(vec![("hooks".into(), CstInputValue::Array(vec![hook]))]));
            Ok(())
        }
    }
}
