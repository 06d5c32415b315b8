//! The todo list: a table in the session's own database, which the model writes with free SQL. Only its last state is kept.

use std::path::Path;

use crate::kit::sqlite::Database;
use crate::{Scan, Todo, TodoStatus};

pub fn read(path: &Path, scan: &Scan) -> Option<Vec<Todo>> {
    if !path.is_file() {
        return None;
    }
    let database = Database::open(path, scan).map_err(|error| scan.unreadable(path, error)).ok()?;
    database.with(scan, |sql| {
        // The model is free to drop or reshape the table.
        let Ok(mut statement) = sql.prepare("SELECT title, status FROM todos ORDER BY rowid") else {
            return Ok(Vec::new());
        };
        let todos = statement.query_map([], |row| {
            let status: String = row.get(1).unwrap_or_default();
            Ok(Todo { content: row.get(0).unwrap_or_default(), status: TodoStatus::named(&status) })
        })?;
        todos.collect()
    })
}
