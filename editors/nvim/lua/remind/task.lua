-- Coroutines, so that a flow of requests and questions reads from top to bottom and never blocks the editor.
local M = {}

--- Ends the running task. Without a message it ends quietly, as when a question is dismissed.
function M.stop(message, level)
  error({ message = message, level = level or vim.log.levels.INFO })
end

function M.fail(message)
  M.stop(message, vim.log.levels.WARN)
end

local function report(problem)
  if type(problem) ~= "table" then
    vim.notify("remind: " .. problem, vim.log.levels.ERROR)
  elseif problem.message then
    require("remind.ui").say(problem.message, problem.level)
  end
end

local function step(thread, ...)
  local ok, problem = coroutine.resume(thread, ...)
  if not ok then
    report(type(problem) == "table" and problem or debug.traceback(thread, tostring(problem)))
  end
end

function M.run(flow, ...)
  step(coroutine.create(flow), ...)
end

--- Calls `start(resume)`, and returns what `resume` is given.
function M.await(start)
  local thread, resumed = coroutine.running(), false
  -- Scheduled, because the built-in `vim.ui.select` answers before it returns.
  start(vim.schedule_wrap(function(...)
    if not resumed then -- Some pickers answer again when their window closes.
      resumed = true
      step(thread, ...)
    end
  end))
  return coroutine.yield()
end

return M
