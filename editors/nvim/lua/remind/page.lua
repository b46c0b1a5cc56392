-- A report in a window below the note, whose lines lead to places.
local task = require("remind.task")
local words = require("remind.words")

local M = {}

local WIDEST_COLUMN = 48

---@class remind.Line
---@field chunks string[][] Each is a text and perhaps its highlight group.
---@field target? table What the keys act on.

---@class remind.Page
---@field title string
---@field lines remind.Line[]
---@field keys table[] Each is `{ key, hint, run }`. `run` gets the target of the cursor's line, if it has one.
---@field wraps? boolean

local function fill(buffer, lines)
  local namespace, texts, marks = vim.api.nvim_create_namespace("remind.page"), {}, {}
  for row, line in ipairs(lines) do
    local text = ""
    for _, chunk in ipairs(line.chunks) do
      local start = #text
      text = text .. chunk[1]:gsub("%c", " ")
      marks[#marks + 1] = chunk[2] and { row - 1, start, { end_col = #text, hl_group = chunk[2] } } or nil
    end
    texts[row] = text
  end
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, texts)
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, unpack(mark))
  end
end

--- It takes the place of the page that the tab has already.
---@param page remind.Page
function M.show(page)
  local buffer = vim.api.nvim_create_buf(false, true)
  fill(buffer, page.lines)
  local options = vim.bo[buffer]
  options.modeline, options.modifiable, options.bufhidden = false, false, "wipe"
  local window = vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(
    function(one) return vim.bo[vim.api.nvim_win_get_buf(one)].filetype == "remind" end
  ) or vim.api.nvim_open_win(buffer, false, { split = "below", win = -1 })
  vim.api.nvim_win_set_buf(window, buffer)
  vim.api.nvim_set_current_win(window)
  options.filetype = "remind"

  local hints = {}
  for index, key in ipairs(page.keys) do
    local function run() task.run(key[3], page.lines[vim.fn.line(".")].target) end
    vim.keymap.set("n", key[1], run, { buffer = buffer, nowait = true, desc = key[2] })
    hints[index] = ("%s: %s"):format(key[1] == "<CR>" and "Enter" or key[1], key[2])
  end
  vim.keymap.set("n", "q", "<Cmd>bwipeout<CR>", { buffer = buffer, nowait = true, desc = "close" })
  -- Through variables, because a title set as the option itself would be evaluated.
  vim.w.remind_title, vim.w.remind_hint = page.title, table.concat(hints, "   ") .. "   q: close"
  local look = vim.wo[window][0]
  look.winbar = " %{w:remind_title}%< %=%{w:remind_hint} "
  look.wrap, look.linebreak, look.cursorline = page.wraps == true, true, true
  look.number, look.relativenumber, look.spell, look.signcolumn = false, false, false, "no"
end

--- The lines of one of the server's tables: its titles, its rows and its remarks.
---@return remind.Line[]
function M.of_table(result)
  local cells = vim.list_extend({ result.titles }, vim.tbl_map(function(row) return row.cells end, result.rows))
  local lines = {}
  for index, text in ipairs(#result.titles > 0 and words.columns(cells, WIDEST_COLUMN) or {}) do
    lines[index] = { chunks = { { text, index == 1 and "Title" or nil } }, target = result.rows[index - 1] }
  end
  for _, remark in ipairs(result.remarks) do
    lines[#lines + 1] = { chunks = { { remark, "Comment" } } }
  end
  return lines
end

return M
