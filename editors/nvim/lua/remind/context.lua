-- Where a command was given, and requests made from there. It is taken at the start, since pickers move the cursor.
local client = require("remind.client")
local task = require("remind.task")
local words = require("remind.words")

local Context = {}
Context.__index = Context
Context.AMPLE_BUDGET = 100000 -- The server's default suits an agent's context, and would cut a list short.

local PATIENCE_MS = 1000

local function selected_text(command)
  local first, last = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  -- A range holds only lines, but the marks tell which characters a selection had.
  local is_marked = first[2] == command.line1 and last[2] == command.line2
  local is_selection = command.range == 2 and is_marked and vim.fn.visualmode() ~= ""
  local lines = is_selection and vim.fn.getregion(first, last, { type = vim.fn.visualmode() })
    or vim.fn.getline(command.line1, command.line2)
  return table.concat(lines, "\n")
end

--- `command` is what Neovim passes to a user command.
function Context.here(command)
  local selection = command and command.range > 0 and selected_text(command) or nil
  local buffer, cursor = vim.api.nvim_get_current_buf(), vim.api.nvim_win_get_cursor(0)
  local start = selection and command.line1 or cursor[1]
  -- Between two blocks the cursor means the one above.
  local above = vim.fn.prevnonblank(start)
  local line = above > 0 and above or math.max(vim.fn.nextnonblank(start), 1)
  local found, note = client.find()
  local context = setmetatable({
    client = found,
    workspace = note and vim.uri_from_bufnr(note),
    buffer = note == buffer and buffer or nil,
    cursor = cursor,
    line = line,
    selection = selection,
  }, Context)
  -- MEMORY.md may have been the note last used, long after it was closed.
  return note and note ~= buffer and context:outside_personal() or context
end

-- JSON's null would otherwise be `vim.NIL`, which counts as true.
local function without_nulls(value)
  if value == vim.NIL then
    return nil
  elseif type(value) == "table" then
    for key, inner in pairs(value) do
      value[key] = without_nulls(inner)
    end
  end
  return value
end

--- A first compile may take a minute, and a command that shows nothing seems lost. Returns what ends the notice.
local function say_so_if_slow()
  local is_over, is_shown = false, false
  local function echo(text)
    local is_free = vim.api.nvim_get_mode().mode == "n" and #vim.api.nvim_list_uis() > 0
    return is_free and pcall(vim.api.nvim_echo, { { text, "Comment" } }, false, {})
  end
  vim.defer_fn(function() is_shown = not is_over and echo("Waiting for remind-ls…") end, PATIENCE_MS)
  return function()
    is_over = true
    return is_shown and echo("")
  end
end

--- Runs a `remind.*` command. Returns its result, or nil, the server's message and its name for the refusal.
function Context:try(verb, arguments)
  local params = {
    command = "remind." .. verb,
    arguments = { vim.tbl_extend("keep", arguments or {}, { workspace = self.workspace }) },
  }
  local end_notice = say_so_if_slow()
  local problem, result = task.await(function(resume)
    if not self.client:request("workspace/executeCommand", params, resume) then
      resume({ message = "the server has stopped; see :checkhealth remind" })
    end
  end)
  end_notice()
  return without_nulls(result), problem and words.capitalized(problem.message), vim.tbl_get(problem or {}, "data", "code")
end

--- The same, but an error ends the task.
function Context:call(verb, arguments)
  local result, problem = self:try(verb, arguments)
  if problem then
    task.fail(problem)
  end
  return result
end

--- `try`, for a verb that brings older text back. Across a git checkout it asks first.
function Context:try_going_back(verb, arguments)
  local result, problem, refusal = self:try(verb, arguments)
  if refusal == "git-checkout" then
    require("remind.ui").confirm("Git has checked out other files since then.", "Roll back across the checkout")
    result, problem, refusal = self:try(verb, vim.tbl_extend("force", arguments, { force = true }))
  end
  vim.cmd.checktime()
  return result, problem, refusal
end

--- The same, but an error ends the task.
function Context:go_back(verb, arguments)
  local result, problem = self:try_going_back(verb, arguments)
  return result or task.fail(problem)
end

function Context:status()
  return self:call("editor.status").workspaces[1] or {}
end

function Context:in_current_folder()
  self.client, self.workspace, self.buffer = client.of_folder(), nil, nil
  return self
end

--- "The workspace" is never the personal memory, unless that is the current folder.
function Context:outside_personal()
  return self:status().is_personal and self:in_current_folder() or self
end

--- Episodes and tasks must not land beside a stray note or in the personal memory. From those, the current folder is meant.
function Context:in_own_workspace()
  return self:status().is_own and self or self:in_current_folder()
end

--- The URI of the note that the cursor was in.
function Context:note()
  return self.buffer and self.workspace or task.fail("This needs the cursor in a note")
end

function Context:node()
  return self:call("nodeAt", { file = self:note(), line = self.line }) or task.fail("There is no block at the cursor")
end

return Context
