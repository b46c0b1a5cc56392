-- Hands a list to `vim.ui.select`, with its previews in the forms that picker plugins take.
local Previews = require("remind.preview")
local task = require("remind.task")

local M = {}

local SHORT_LIST = 30

local function select_is_from(pattern)
  return type(vim.ui.select) == "function" and debug.getinfo(vim.ui.select, "S").source:find(pattern) ~= nil
end

local function select_is_built_in()
  return select_is_from("vim[/\\]ui%f[%W]")
end

--- snacks.nvim hides the preview of a `vim.ui.select`, and gives the list all the height.
local function for_snacks(previews)
  return {
    layout = { preset = vim.o.columns >= 120 and "default" or "vertical", config = function() end },
    win = { preview = { wo = { wrap = true, linebreak = true } } },
    preview = function(context)
      local shown = previews:of(context.item.item)
      context.preview:set_buf(shown.buf)
      context.item.pos = shown.pos
      context.preview:loc()
    end,
  }
end

--- Telescope's own `vim.ui.select` has no previews, so it is called directly.
local function in_telescope(prompt, entries, previews, answer)
  local actions = require("telescope.actions")
  local function preview(_, row, status)
    local window = status.layout.preview.winid
    local shown = row and previews:of(row.value) or { buf = status.layout.preview.bufnr }
    require("telescope.utils").win_set_buf_noautocmd(window, shown.buf)
    local look = vim.wo[window][0]
    look.wrap, look.linebreak, look.cursorline = true, true, true
    Previews.centre(window, shown.pos or { 1, 0 })
  end
  local function attach_mappings(prompt_buffer)
    local chosen
    actions.select_default:replace(function()
      chosen = require("telescope.actions.state").get_selected_entry()
      actions.close(prompt_buffer)
    end)
    local function closed() answer(chosen and chosen.value) end
    vim.api.nvim_create_autocmd("BufWipeout", { buffer = prompt_buffer, callback = closed })
    return true
  end
  require("telescope.pickers").new({}, {
    prompt_title = prompt,
    finder = require("telescope.finders").new_table({
      results = entries,
      entry_maker = function(entry) return { value = entry, display = entry.text, ordinal = entry.whole } end,
    }),
    sorter = require("telescope.config").values.generic_sorter({}),
    previewer = require("telescope.previewers").new({ title = "Preview", preview_fn = preview }),
    attach_mappings = attach_mappings,
  }):find()
end

--- The built-in list cannot be filtered, so words are asked for first.
local function narrowed(prompt, entries)
  local question = { prompt = ("%s (%d). Narrow to: "):format(prompt, #entries) }
  local typed = vim.trim(task.await(function(resume) vim.ui.input(question, resume) end) or task.stop())
  if typed == "" then
    return entries
  end
  local texts = vim.tbl_map(function(entry) return { index = entry.index, text = entry.whole } end, entries)
  local found = vim.list_slice(vim.fn.matchfuzzy(texts, typed, { key = "text" }), 1, math.max(vim.o.lines - 4, 5))
  vim.cmd.redraw()
  return #found > 0 and vim.tbl_map(function(match) return entries[match.index] end, found)
    or task.stop(("Nothing matches “%s”."):format(typed))
end

--- Returns the chosen one of `entries`, or nil. Each has its `index`, `item`, and `text`, which is `whole` cut to fit.
---@param describe? fun(item: any): remind.Preview
function M.choose(prompt, entries, describe)
  local options = { prompt = prompt, kind = "remind", format_item = function(entry) return entry.text end }
  if select_is_from("fzf%-lua") then -- It puts what is typed right after the prompt.
    options.prompt = prompt .. ": "
  end
  if not describe then
    return task.await(function(resume) vim.ui.select(entries, options, resume) end)
  end
  local previews = Previews.new(describe)
  local chosen
  if (select_is_built_in() or select_is_from("telescope")) and pcall(require, "telescope.pickers") then
    chosen = task.await(function(resume) in_telescope(prompt, entries, previews, resume) end)
  else
    entries = select_is_built_in() and #entries > SHORT_LIST and narrowed(prompt, entries) or entries
    options.preview_item, options.snacks = function(entry) return previews:of(entry) end, for_snacks(previews)
    chosen = task.await(function(resume) vim.ui.select(entries, options, resume) end)
  end
  previews:close()
  return chosen
end

return M
