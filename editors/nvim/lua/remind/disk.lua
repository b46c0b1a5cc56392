-- The server writes a saved note on disk. These keep its buffer in step.
local M = {}

function M.loaded_buffer(uri)
  local name = vim.uri_to_fname(uri)
  return vim.iter(vim.api.nvim_list_bufs()):find(
    function(buffer) return vim.api.nvim_buf_is_loaded(buffer) and vim.api.nvim_buf_get_name(buffer) == name end
  )
end

local function is_modified(uri)
  local buffer = M.loaded_buffer(uri)
  return buffer ~= nil and vim.bo[buffer].modified
end

local function saved_buffers(uris)
  return vim.iter(uris):filter(function(uri) return not is_modified(uri) end):map(M.loaded_buffer):totable()
end

--- Answers `remind/modified`.
function M.modified(_, params)
  return vim.tbl_filter(is_modified, params.uris)
end

--- Handles `remind/reload`. `u` still takes a reload back.
function M.reload(_, params)
  local autoread = vim.go.autoread
  vim.go.autoread = true -- The person asked for this change, so they are not asked again.
  for _, buffer in ipairs(saved_buffers(params.changed)) do
    vim.cmd.checktime({ args = { tostring(buffer) }, mods = { silent = true } })
  end
  vim.go.autoread = autoread
  -- Writing the buffer of a deleted note would bring the note back.
  for _, buffer in ipairs(saved_buffers(params.removed)) do
    vim.api.nvim_buf_delete(buffer, {})
  end
end

return M
