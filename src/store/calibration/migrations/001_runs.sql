PRAGMA application_id = 1129595715; -- "CTCC"

CREATE TABLE orchestrator_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recorded_at TEXT NOT NULL,
    model TEXT NOT NULL,
    prompt_family TEXT NOT NULL,
    session_mode TEXT NOT NULL,
    session_depth INTEGER NOT NULL,
    profile_id TEXT NOT NULL,
    orchestrator_mode TEXT NOT NULL,
    policy_decision TEXT NOT NULL,
    iteration_number INTEGER NOT NULL,
    warning_route_revision_threshold INTEGER NOT NULL,
    routed_tool_count INTEGER NOT NULL,
    shadow_tool_count INTEGER NOT NULL,
    schema_failure_count INTEGER NOT NULL,
    metric_gate_failure_count INTEGER NOT NULL,
    would_have_escalated INTEGER NOT NULL,
    tool_combo TEXT NOT NULL,
    revised INTEGER NOT NULL,
    human_review INTEGER NOT NULL,
    released INTEGER NOT NULL,
    turn_chain_id TEXT,
    selected_metric_tool TEXT,
    selected_metric_name TEXT,
    selected_metric_value REAL,
    selected_metric_threshold REAL,
    delta_from_prior_turn REAL
);
CREATE INDEX runs_by_time ON orchestrator_runs (recorded_at);
CREATE INDEX runs_by_segment ON orchestrator_runs (model, prompt_family, session_mode, recorded_at);
CREATE INDEX runs_by_chain ON orchestrator_runs (turn_chain_id, iteration_number) WHERE turn_chain_id IS NOT NULL;

CREATE TABLE orchestrator_metrics (
    run_id INTEGER NOT NULL REFERENCES orchestrator_runs (id) ON DELETE CASCADE,
    scope TEXT NOT NULL,
    tool_name TEXT NOT NULL,
    metric_name TEXT NOT NULL,
    metric_value REAL NOT NULL,
    PRIMARY KEY (run_id, scope, tool_name, metric_name)
) WITHOUT ROWID;

CREATE TABLE daily_metric_aggregates (
    bucket_date TEXT NOT NULL,
    model TEXT NOT NULL,
    prompt_family TEXT NOT NULL,
    session_mode TEXT NOT NULL,
    profile_id TEXT NOT NULL,
    scope TEXT NOT NULL,
    tool_name TEXT NOT NULL,
    metric_name TEXT NOT NULL,
    sample_count INTEGER NOT NULL,
    mean_value REAL NOT NULL,
    min_value REAL NOT NULL,
    max_value REAL NOT NULL,
    PRIMARY KEY (bucket_date, model, prompt_family, session_mode, profile_id, scope, tool_name, metric_name)
) WITHOUT ROWID;
