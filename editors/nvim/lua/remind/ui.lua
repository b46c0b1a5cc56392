-- Messages, questions and lists. Text from notes goes only through the API, never into an Ex command.
local picker = require("remind.picker")
local task = require("remind.task")
local words = require("remind.words")

local M = {}

local WIDEST_COLUMN = 32

function M.say(message, level)
  vim.cmd.redraw() -- Or the message joins the last prompt, and both wait for Enter.
  vim.notify(message, level)
end

--- Says what a command did, unless the change still waits in buffers with unsaved text.
function M.done(message, result)
  local unsaved, unchecked = result.unsaved or {}, result.unchecked or {}
  local rest = #unchecked > 0 and (" Not changed, so check them: %s."):format(table.concat(unchecked, ", ")) or ""
  if #unsaved == 0 then
    return M.say(message .. "." .. rest, rest ~= "" and vim.log.levels.WARN or nil)
  end
  M.say(("Not on disk until you save %s.%s"):format(table.concat(unsaved, ", "), rest), vim.log.levels.WARN)
end

--- Asks for one of `items`, which `cells` turns into columns. Dismissing the list ends the task.
---@param preview? fun(item: any): remind.Preview
function M.pick(prompt, items, cells, preview)
  local lines = words.columns(vim.tbl_map(cells, items), WIDEST_COLUMN)
  local entries = {}
  for index, item in ipairs(items) do
    local whole = lines[index]:gsub("%c+", " ")
    entries[index] = { index = index, item = item, whole = whole, text = words.fit(whole, vim.o.columns - 6) }
  end
  vim.cmd.redraw()
  local chosen = picker.choose(prompt, entries, preview)
  return chosen and chosen.item or task.stop()
end

--- The preview of anything with a `uri`. A message has only its snippet.
function M.preview(place)
  return { uri = place.uri, line = place.line, text = not place.uri and place.snippet or nil }
end

function M.confirm(prompt, yes)
  if M.pick(prompt, { yes, "Cancel" }, function(choice) return { choice } end) ~= yes then
    task.stop()
  end
end

--- Dismissing the prompt ends the task, and so does an empty answer unless it `is_optional`.
function M.input(prompt, is_optional)
  local text = task.await(function(resume) vim.ui.input({ prompt = prompt }, resume) end)
  return text and (is_optional or vim.trim(text) ~= "") and text or task.stop()
end

--- So that a note does not open in the quickfix window, or in that of a page.
function M.leave_list()
  if vim.bo.buftype == "quickfix" or vim.bo.filetype == "remind" then
    vim.cmd.wincmd("p")
  end
end

--- Goes to a node, or to anything else with a `uri`.
function M.open(node)
  M.leave_list()
  vim.cmd.stopinsert() -- A picker that follows another may end in Insert mode.
  local start = { line = (node.line or 1) - 1, character = 0 }
  local range = node.line and { start = start, ["end"] = start }
  vim.lsp.util.show_document({ uri = node.uri, range = range }, "utf-8", { focus = true })
end

--- Shows text that is in no file, such as a message, in a window of its own.
function M.show_text(text)
  M.leave_list()
  vim.cmd("botright new")
  vim.bo.buftype, vim.bo.bufhidden, vim.bo.swapfile = "nofile", "wipe", false
  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(text, "\n"))
  vim.bo.modifiable = false
end

--- A hit's `marks` count the characters of its snippet, with which its line ends.
local function highlight_matches(hits, lines)
  local namespace = vim.api.nvim_create_namespace("remind.matches")
  vim.api.nvim_buf_clear_namespace(0, namespace, 0, -1)
  for index, hit in ipairs(hits) do
    for _, mark in ipairs(hit.marks or {}) do
      local function column(at) return #lines[index] - #hit.snippet + vim.str_byteindex(hit.snippet, "utf-32", at) end
      local look = { end_col = column(mark[2]), hl_group = "Search", invalidate = true, strict = false }
      vim.api.nvim_buf_set_extmark(0, namespace, index - 1, column(mark[1]), look)
    end
  end
end

--- Fills and opens the quickfix list. `text` gives each node's description.
function M.list(title, nodes, text)
  local items, rows = {}, {}
  local one_note = vim.iter(nodes):all(function(node) return node.uri == nodes[1].uri end)
  for index, node in ipairs(nodes) do
    local description = text(node):gsub("%c", " ")
    if node.uri then
      items[index] = { filename = vim.uri_to_fname(node.uri), lnum = node.line, text = description }
      local file = one_note and vim.fs.basename(node.file) or node.file
      rows[index] = { words.path(file, WIDEST_COLUMN), ("|%4d| %s"):format(node.line, description) }
    else -- A message is in no file, so its line leads nowhere.
      items[index] = { text = description }
      rows[index] = { words.place(node), "|    | " .. description }
    end
  end
  local lines = words.columns(rows, WIDEST_COLUMN)
  vim.fn.setqflist({}, " ", {
    title = title,
    items = items,
    -- The default layout is ragged, and drops the indentation of a tree.
    quickfixtextfunc = function(info) return vim.list_slice(lines, info.start_idx, info.end_idx) end,
  })
  vim.cmd("botright copen")
  vim.wo[0][0].wrap = false
  highlight_matches(nodes, lines)
end

return M
