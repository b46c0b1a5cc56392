-- The workspace in figures, in a floating window.
local words = require("remind.words")

local M = {}

function M.stats(context)
  local stats = context:call("stats")
  local nodes, heat, links = stats.nodes, stats.temperature, stats.relations
  local tokens = (nodes.tokens_estimated and "about " or "") .. words.count(nodes.tokens, "token")
  local latest = words.time(os.time() - stats.snapshots.latest_age_s)
  local rows = {
    { "Workspace", vim.fn.fnamemodify(stats.root, ":~") },
    { "Notes", ("%d, with %s and %s"):format(stats.notes, words.count(nodes.total, "block"), tokens) },
    { "Temperature", ("%d hot, %d cold, %d pinned, %.2f° on average"):format(heat.hot, heat.cold, heat.pinned, heat.avg) },
    { "Links", ("%d, and %d that reach nothing yet"):format(links.total, links.pending) },
    { "Snapshots", stats.snapshots.count .. (stats.snapshots.count > 0 and ", the latest " .. latest or "") },
    { "Database", ("%.1f MB"):format(stats.db_bytes / 1e6) },
  }
  for _, problem in ipairs(stats.problems) do
    rows[#rows + 1] = { "Problem", (problem:gsub("%c", " ")) }
  end
  vim.lsp.util.open_floating_preview(words.columns(rows, 11), "", { border = "rounded", title = " remind " })
end

return M
