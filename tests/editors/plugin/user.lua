-- A person at the editor: types commands and keys, answers pickers, and reads what is on the screen.
local M = { messages = {} }

local question

-- The hooks that picker and notification plugins replace.
function vim.notify(message, level)
  table.insert(M.messages, message)
  M.crash = M.crash or level == vim.log.levels.ERROR and message
end
function vim.ui.select(items, options, answer)
  local lines = vim.tbl_map(options.format_item, items)
  question = { prompt = options.prompt, lines = lines, items = items, answer = answer }
  --- The line that an entry's preview is at, and all its text.
  function question.preview(index)
    local shown = options.preview_item(items[index])
    return vim.api.nvim_buf_get_lines(shown.buf, shown.pos[1] - 1, shown.pos[1], true)[1], M.text(shown.buf)
  end
end
function vim.ui.input(options, answer)
  question = { prompt = options.prompt, answer = answer }
end

function M.await(what, condition)
  local value
  vim.wait(60000, function()
    value = condition()
    return value or M.crash
  end, 10)
  assert(not M.crash, M.crash)
  return value or error(("timed out waiting for %s; messages: %s"):format(what, vim.inspect(M.messages)), 2)
end

function M.same(seen, expected)
  if not vim.deep_equal(seen, expected) then
    error(("saw %s\nnot %s"):format(vim.inspect(seen), vim.inspect(expected)), 2)
  end
end

function M.has(text, part)
  if not text:find(part, 1, true) then
    error(("%q is not in %q"):format(part, text), 2)
  end
end

--- Waits until `read` gives what is expected.
function M.sees(read, expected)
  pcall(M.await, "", function() return vim.deep_equal(read(), expected) end)
  assert(not M.crash, M.crash)
  M.same(read(), expected)
end

function M.told(part)
  return M.await(part, function()
    for index, message in ipairs(M.messages) do
      if message:find(part, 1, true) then
        return table.remove(M.messages, index)
      end
    end
  end)
end

function M.asked()
  local asked = M.await("a question", function() return question end)
  question = nil
  return asked
end

--- Picks an entry by its number or a part of its text. Returns the question.
function M.choose(wanted)
  local asked = M.asked()
  for index, line in ipairs(asked.lines) do
    if wanted == index or type(wanted) == "string" and line:find(wanted, 1, true) then
      asked.answer(asked.items[index], index)
      return asked
    end
  end
  error(("%s is not among %s"):format(wanted, vim.inspect(asked.lines)), 2)
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mx", false)
end

--- Chooses from the menu of a diff.
function M.act(title)
  M.press("<CR>")
  return M.choose(title)
end

function M.open(file, text)
  vim.cmd.edit(file)
  vim.fn.cursor(1, 1)
  assert(not text or vim.fn.search("\\V" .. text, "c") > 0, text)
end

function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), "\n")
end

function M.file(name)
  return table.concat(vim.fn.readfile(name), "\n")
end

function M.place()
  return { vim.fn.expand("%:."), vim.fn.line(".") }
end

--- The two sides in diff mode, and their titles as drawn.
function M.diff()
  local windows = M.await("a diff", function()
    local all = vim.api.nvim_tabpage_list_wins(0)
    return #all == 2 and vim.wo[all[1]].diff and vim.wo[all[2]].diff and all
  end)
  local seen = {}
  for index, side in ipairs({ "left", "right" }) do
    local window = windows[index]
    seen[side] = M.text(vim.api.nvim_win_get_buf(window))
    local bar = { winid = window, use_winbar = true, maxwidth = 200 }
    seen[side .. "_title"] = vim.api.nvim_eval_statusline(vim.wo[window].winbar, bar).str
  end
  return seen
end

function M.back_from_diff()
  M.sees(function() return { vim.fn.tabpagenr("$"), vim.wo.diff } end, { 1, false })
end

--- The lines of the quickfix window.
function M.list()
  M.await("the quickfix list", function() return vim.bo.buftype == "quickfix" end)
  return vim.api.nvim_buf_get_lines(0, 0, -1, false)
end

--- The lines of a page, once its title has that text.
function M.page(title)
  M.await(title, function() return vim.bo.filetype == "remind" and vim.w.remind_title:find(title, 1, true) end)
  return vim.api.nvim_buf_get_lines(0, 0, -1, false)
end

--- The highlighted words of the quickfix window, sorted.
function M.matches()
  local namespace = vim.api.nvim_create_namespace("remind.matches")
  return vim.fn.sort(vim.tbl_map(
    function(mark) return vim.api.nvim_buf_get_text(0, mark[2], mark[3], mark[2], mark[4].end_col, {})[1] end,
    vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })
  ))
end

--- The heat sign on each line, or a space.
function M.signs()
  local signs = vim.fn["repeat"]({ " " }, vim.fn.line("$"))
  local namespace = vim.api.nvim_create_namespace("remind.heat")
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
    signs[mark[2] + 1] = vim.trim(mark[4].sign_text)
  end
  return table.concat(signs)
end

--- What the lenses say, by line.
function M.lenses()
  local said = {}
  local namespace = vim.api.nvim_create_namespace("remind.lenses")
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
    said[mark[2] + 1] = vim.trim(mark[4].virt_text[1][1])
  end
  return said
end

function M.health()
  vim.cmd("checkhealth remind")
  M.await("the report", function() return vim.bo.filetype == "checkhealth" end)
  return M.text()
end

local function run(command)
  local done = vim.system(command):wait()
  assert(done.code == 0, done.stderr)
end

function M.shell(...)
  run({ vim.env.REMIND_PROGRAM, ... })
end

--- One call of an agent, over MCP.
function M.agent(tool, arguments)
  run({ vim.env.PYTHON, vim.fs.dirname(arg[0]) .. "/../agent_call.py", ".", tool, vim.json.encode(arguments) })
end

return M
