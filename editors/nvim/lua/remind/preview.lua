-- What a picker shows beside its list. It is always a copy in a scratch buffer, so a look neither warms a note nor
-- counts as reading it.
local disk = require("remind.disk")
local task = require("remind.task")

local Previews = {}
Previews.__index = Previews

local LINES_AHEAD = 500

---@class remind.Preview
---@field uri? string A file, with its unsaved text if it is open.
---@field text? string In place of a file.
---@field line? integer
---@field fetch? fun(): string? Gives a fuller text, which may take a request.

local function lines_of(shown)
  if shown.text or not shown.uri then
    return vim.split(shown.text or "", "\n")
  end
  local most, open = (shown.line or 1) + LINES_AHEAD, disk.loaded_buffer(shown.uri)
  if open then
    return vim.api.nvim_buf_get_lines(open, 0, most, false)
  end
  local path = vim.uri_to_fname(shown.uri)
  local is_read, lines = pcall(vim.fn.readfile, path, "", most)
  if is_read and (lines[1] or ""):find("^[\254\255][\254\255]") then -- The mark of UTF-16.
    return vim.split(vim.iconv(vim.fn.readblob(path), "utf-16", "utf-8") or "", "\r?\n")
  end
  return is_read and lines or { "(This file cannot be read.)" }
end

--- Returns the position to show.
local function fill(buffer, lines, line)
  -- A NUL that was read is a line break here, which a buffer refuses.
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.tbl_map(function(one) return (one:gsub("\n", " ")) end, lines))
  return { math.max(math.min(line or 1, #lines), 1), 0 }
end

--- Shows a position in the middle of a window.
function Previews.centre(window, position)
  vim.api.nvim_win_set_cursor(window, position)
  vim.api.nvim_win_call(window, function() vim.cmd("normal! zz") end)
end

--- Those of one picker. `describe(item)` gives a `remind.Preview`.
function Previews.new(describe)
  return setmetatable({ describe = describe, made = {} }, Previews)
end

--- An entry's `buf` and `pos`, as `preview_item` of `vim.ui.select` gives them.
function Previews:of(entry)
  local made = self.made[entry.index]
  if made and vim.api.nvim_buf_is_valid(made.buf) then
    return made
  end
  local shown, buffer = self.describe(entry.item), vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].modeline, vim.bo[buffer].syntax = false, "markdown"
  made = { buf = buffer, pos = fill(buffer, lines_of(shown), shown.line) }
  self.made[entry.index] = made
  task.run(function()
    local text = shown.fetch and shown.fetch()
    if text and vim.api.nvim_buf_is_valid(buffer) then
      made.pos = fill(buffer, vim.split(text, "\n"), shown.line)
      vim.iter(vim.fn.win_findbuf(buffer)):each(function(window) Previews.centre(window, made.pos) end)
    end
  end)
  return made
end

function Previews:close()
  for _, made in pairs(self.made) do
    if vim.api.nvim_buf_is_valid(made.buf) then
      vim.api.nvim_buf_delete(made.buf, { force = true })
    end
  end
end

return Previews
