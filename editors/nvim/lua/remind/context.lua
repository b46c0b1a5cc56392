-- Where a command was given, and requests made from there. It is taken at the start, since pickers move the cursor.
local client = require("remind.client")
local task = require("remind.task")

local Context = {}
Context.__index = Context

function Context.here()
  local buffer = vim.api.nvim_get_current_buf()
  -- Between two blocks the cursor means the one above.
  local above = vim.fn.prevnonblank(".")
  local line = above > 0 and above or math.max(vim.fn.nextnonblank("."), 1)
  local found, note = client.find()
  return setmetatable({
    client = found,
    workspace = note and vim.uri_from_bufnr(note),
    buffer = note == buffer and buffer or nil,
    line = line,
  }, Context)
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

--- Runs a `remind.*` command. Returns its result, or nil and the server's message.
function Context:try(verb, arguments)
  local params = {
    command = "remind." .. verb,
    arguments = { vim.tbl_extend("keep", arguments or {}, { workspace = self.workspace }) },
  }
  local problem, result = task.await(function(resume)
    if not self.client:request("workspace/executeCommand", params, resume) then
      resume({ message = "the server has stopped; see :checkhealth remind" })
    end
  end)
  return without_nulls(result), problem and problem.message
end

--- The same, but an error ends the task.
function Context:call(verb, arguments)
  local result, problem = self:try(verb, arguments)
  -- The server names a node by its id, which nobody here has seen.
  return problem and task.fail((problem:gsub("^node " .. ("%w"):rep(11) .. " ", "This block "))) or result
end

--- The URI of the note that the cursor was in.
function Context:note()
  return self.buffer and self.workspace or task.fail("This needs the cursor in a note")
end

function Context:node()
  return self:call("nodeAt", { file = self:note(), line = self.line }) or task.fail("There is no block at the cursor")
end

return Context
