-- Two texts side by side in a tab page. Enter offers what can be done, so there is time to read and scroll first.
local task = require("remind.task")
local ui = require("remind.ui")

local M = {}

local function fill(window, side, name, folds_unchanged)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, ("remind://%d/%s"):format(buffer, name))
  local options = vim.bo[buffer]
  local undo_levels = options.undolevels
  options.undolevels = -1 -- So that one `u` too many does not empty a summary.
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, side.lines)
  options.undolevels = undo_levels
  options.modeline, options.bufhidden, options.modifiable = false, "wipe", side.editable == true
  if side.editable then
    options.buftype, options.modified = "acwrite", false -- So that `:q` refuses to drop edits, as it does for a file.
  end
  options.syntax = "markdown" -- A filetype would bring language servers and note plugins along.
  vim.api.nvim_win_set_buf(window, buffer)
  vim.api.nvim_win_call(window, vim.cmd.diffthis)
  -- Through variables, because a title set as the option itself would be evaluated.
  vim.w[window].remind_title, vim.w[window].remind_hint = side.title, ""
  local look = vim.wo[window][0]
  look.winbar = " %{w:remind_title}%< %=%{w:remind_hint} "
  look.wrap, look.linebreak = true, true -- A paragraph is one long line.
  look.foldcolumn, look.foldenable = "0", folds_unchanged == true
  return buffer
end

--- The buffer has no file, so `:edit!` would leave it empty.
local function keep_across_reloads(buffer)
  local lines
  local function remember() lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, false) end
  local function put_back()
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
    vim.schedule(function()
      if vim.api.nvim_buf_is_loaded(buffer) then
        vim.bo[buffer].modified = true
      end
    end)
  end
  vim.api.nvim_create_autocmd("BufUnload", { buffer = buffer, callback = remember })
  vim.api.nvim_create_autocmd("BufReadCmd", { buffer = buffer, callback = put_back })
end

---@class remind.Side
---@field title string
---@field lines string[]
---@field editable? boolean

---@class remind.Diff
---@field left remind.Side
---@field right remind.Side
---@field folds_unchanged? boolean For whole notes, most of which stay as they are.
---@field prompt string
---@field hint string
---@field actions table[] Each is `{ title, run }`. `run` gets the view and closes it, so a failure leaves edits in place.

---@param spec remind.Diff
function M.show(spec)
  local origin = vim.api.nvim_get_current_win()
  vim.cmd("tab split")
  local left = vim.api.nvim_get_current_win()
  local buffers = { fill(left, spec.left, "before", spec.folds_unchanged) }
  vim.cmd("rightbelow vsplit")
  buffers[2] = fill(vim.api.nvim_get_current_win(), spec.right, "after", spec.folds_unchanged)
  vim.w[left].remind_hint = ("Enter: %s   q: close"):format(spec.hint)

  local view, closed = {}, false
  function view.lines()
    return closed and task.stop() or vim.api.nvim_buf_get_lines(buffers[2], 0, -1, false)
  end
  function view.close()
    if closed then
      return
    end
    closed = true
    for _, buffer in ipairs(buffers) do
      if vim.api.nvim_buf_is_valid(buffer) then
        vim.api.nvim_buf_delete(buffer, { force = true })
      end
    end
    if vim.api.nvim_win_is_valid(origin) then
      vim.api.nvim_set_current_win(origin)
    end
  end

  local function choose()
    ui.pick(spec.prompt, spec.actions, function(action) return { action[1] } end)[2](view)
  end
  local function leave()
    if spec.right.editable and not vim.deep_equal(view.lines(), spec.right.lines) then
      ui.confirm("Your edits are not kept yet.", "Drop them")
    end
    view.close()
  end
  -- Half a comparison is of no use, so `:q` on one side closes both, unless the other holds edits.
  local function close_the_rest()
    if not (vim.api.nvim_buf_is_loaded(buffers[2]) and vim.bo[buffers[2]].modified) then
      view.close()
    end
  end
  for _, buffer in ipairs(buffers) do
    vim.keymap.set("n", "<CR>", function() task.run(choose) end, { buffer = buffer, desc = spec.hint })
    vim.keymap.set("n", "q", function() task.run(leave) end, { buffer = buffer, nowait = true, desc = "close" })
    vim.api.nvim_create_autocmd("BufWipeout", { buffer = buffer, callback = vim.schedule_wrap(close_the_rest) })
  end
  if spec.right.editable then
    keep_across_reloads(buffers[2])
  end
  vim.api.nvim_create_autocmd("BufWriteCmd", { buffer = buffers[2], callback = function() task.run(choose) end })
end

function M.lines(text)
  return text and text ~= "" and vim.split(text, "\n", { plain = true }) or {}
end

local function add_title(side, title)
  if #side > 0 then
    table.insert(side, "")
  end
  table.insert(side, "── " .. title:gsub("%c", " ") .. " ──")
end

--- Starts a titled part on both sides. Titles that differ are never folded away.
function M.divide(left, right, title, right_title)
  add_title(left, title)
  add_title(right, right_title or title)
end

--- The two sides of texts that are each `{ file, old, new }`.
function M.of_notes(notes)
  local left, right = {}, {}
  for _, note in ipairs(notes) do
    if #notes > 1 then
      M.divide(left, right, note.file)
    end
    vim.list_extend(left, M.lines(note.old))
    vim.list_extend(right, M.lines(note.new))
  end
  return left, right
end

return M
