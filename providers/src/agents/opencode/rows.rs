//! The SQL: sessions, messages and parts. No other table is read, bar one key of `kv`; others hold credentials.

use std::ops::ControlFlow;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::record::Revert;
use super::store::{Header, Layout, ListedMessage};
use crate::Order;
use crate::kit::json;
use crate::text::decode;

/// Which tables there are. A version number does not tell.
#[derive(Clone, Copy, Default)]
pub struct Schema {
    pub has_messages: bool,
    pub has_rows: bool,
    has_order: bool,
    /// When 2.x copied the 1.x tables, which are stale up to then.
    pub migrated: Option<i64>,
}

fn columns(connection: &Connection, table: &str) -> Result<Vec<String>> {
    let sql = "SELECT p.name FROM sqlite_schema s, pragma_table_info(s.name) p WHERE s.type = 'table' AND s.name = ?";
    connection.prepare_cached(sql)?.query_map([table], |row| row.get(0))?.collect()
}

fn bytes<'r>(row: &'r Row, column: usize) -> &'r [u8] {
    match row.get_ref(column) {
        Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => bytes,
        _ => &[],
    }
}

fn text(row: &Row, column: usize) -> Option<String> {
    Some(decode(bytes(row, column)).into_owned()).filter(|text| !text.is_empty())
}

/// The schema and every session: those of 2.x first, as they win.
pub fn headers(connection: &Connection) -> Result<Option<(Schema, Vec<Header>)>> {
    let row_columns = columns(connection, "session_message")?;
    let mut schema = Schema {
        has_messages: !columns(connection, "message")?.is_empty() && !columns(connection, "part")?.is_empty(),
        has_rows: !row_columns.is_empty(),
        has_order: row_columns.iter().any(|column| column == "seq"),
        migrated: None,
    };
    if !columns(connection, "kv")?.is_empty() {
        schema.migrated = connection
            .query_row("SELECT time_updated FROM kv WHERE key = 'migration.v1-v2'", [], |row| row.get(0))
            .ok();
    }
    let mut headers = Vec::new();
    for table in ["session_v2", "session"] {
        let present = columns(connection, table)?;
        if present.is_empty() {
            continue;
        }
        let wanted = ["id", "parent_id", "directory", "title", "version", "revert", "time_created", "fork_session_id"];
        let list =
            wanted.map(|column| if present.iter().any(|name| name == column) { column } else { "NULL" }).join(", ");
        let mut statement = connection.prepare(&format!("SELECT {list} FROM {table}"))?;
        let rows = statement.query_map([], |row| {
            let revert = text(row, 5).unwrap_or_default();
            Ok(Header {
                id: text(row, 0).unwrap_or_default(),
                parent_id: text(row, 1),
                directory: text(row, 2).unwrap_or_default(),
                title: text(row, 3),
                version: text(row, 4).unwrap_or_default(),
                reverted_from: json::object::<Revert>(&revert).and_then(|revert| revert.message_id.non_empty()),
                created: row.get(6).unwrap_or(0),
                fork_of: text(row, 7),
                is_second_generation: table == "session_v2",
            })
        })?;
        headers.extend(rows.collect::<Result<Vec<_>>>()?);
    }
    Ok((schema.has_messages || schema.has_rows).then_some((schema, headers)))
}

/// A session's messages in order, from whichever tables hold them.
pub fn messages(connection: &Connection, schema: Schema, header: &Header) -> Result<Vec<ListedMessage>> {
    let list = |is_there: bool, sql: &str, layout: fn(&Row) -> Layout| -> Result<Vec<ListedMessage>> {
        if !is_there {
            return Ok(Vec::new());
        }
        let listed = |row: &Row| {
            Ok(ListedMessage {
                id: text(row, 0).unwrap_or_default(),
                created: row.get(1).unwrap_or(0),
                layout: layout(row),
            })
        };
        connection.prepare_cached(sql)?.query_map([&header.id], listed)?.collect()
    };
    let sql = "SELECT id, time_created FROM message WHERE session_id = ? ORDER BY time_created, id";
    let mut old = list(schema.has_messages, sql, |_| Layout::Message)?;
    if !header.is_second_generation && !old.is_empty() {
        return Ok(old);
    }
    let order = if schema.has_order { "seq" } else { "time_created, id" };
    let sql = format!("SELECT id, time_created, type FROM session_message WHERE session_id = ? ORDER BY {order}");
    let mut all = list(schema.has_rows, &sql, |row| Layout::Row(text(row, 2).unwrap_or_default()))?;
    // 1.x can go on with a session after 2.x has copied it.
    let copied: std::collections::HashSet<&str> = all.iter().map(|message| message.id.as_str()).collect();
    old.retain(|message| !copied.contains(&*message.id) && (all.is_empty() || Some(message.created) > schema.migrated));
    if !old.is_empty() {
        all.append(&mut old);
        all.order_by_key(|message| message.created);
    }
    Ok(all)
}

fn tables(schema: Schema) -> impl Iterator<Item = &'static str> {
    [(schema.has_messages, "message"), (schema.has_rows, "session_message")]
        .into_iter()
        .filter_map(|(is_there, table)| is_there.then_some(table))
}

/// The time of a session's newest message, and how many it has.
pub fn extent(connection: &Connection, schema: Schema, session: &str) -> Result<(Option<i64>, u64)> {
    tables(schema).try_fold((None, 0), |(newest, count), table| {
        let sql = format!("SELECT max(time_created), count(*) FROM {table} WHERE session_id = ?");
        let found: (Option<i64>, u32) =
            connection.prepare_cached(&sql)?.query_row([session], |row| Ok((row.get(0).ok(), row.get(1)?)))?;
        Ok((newest.max(found.0), count + u64::from(found.1)))
    })
}

pub fn has_message_at(connection: &Connection, schema: Schema, session: &str, created: i64) -> Result<bool> {
    tables(schema).try_fold(false, |found, table| {
        let sql = format!("SELECT 1 FROM {table} WHERE session_id = ? AND time_created = ?");
        Ok(found || connection.prepare_cached(&sql)?.query_row((session, created), |_| Ok(())).optional()?.is_some())
    })
}

pub const MESSAGE: &str = "SELECT data FROM message WHERE id = ?";
pub const ROW: &str = "SELECT data FROM session_message WHERE id = ?";
pub const PARTS_OF_MESSAGE: &str = "SELECT data FROM part WHERE message_id = ? ORDER BY id";

/// The queries that together give all of a session's text.
pub fn all_text(schema: Schema) -> impl Iterator<Item = &'static str> {
    let queries = [
        (schema.has_messages, "SELECT data FROM part WHERE session_id = ?"),
        (schema.has_rows, "SELECT data FROM session_message WHERE session_id = ?"),
    ];
    queries.into_iter().filter_map(|(is_there, sql)| is_there.then_some(sql))
}

/// Visits the one column of each row that a query finds for `key`.
pub fn each(
    connection: &Connection,
    sql: &str,
    key: &str,
    visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<()> {
    let mut statement = connection.prepare_cached(sql)?;
    let mut rows = statement.query([key])?;
    while let Some(row) = rows.next()? {
        if visit(bytes(row, 0)).is_break() {
            break;
        }
    }
    Ok(())
}
