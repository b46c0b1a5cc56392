-- Each block's temperature in the sign column.
local client = require("remind.client")
local nodes = require("remind.nodes")

local M = {}

local namespace = vim.api.nvim_create_namespace("remind.heat")
local PAUSE_MS = 200
local PRIORITY = 4 -- Under diagnostics and git signs, which say more.
-- The bar's width says the same as its colour, for those who cannot tell the colours apart.
local LEVELS = {
  { from = 0.75, sign = "▊", group = "RemindHot", link = "DiagnosticError" },
  { from = 0.5, sign = "▌", group = "RemindWarm", link = "DiagnosticWarn" },
  { from = 0.1, sign = "▎", group = "RemindCool", link = "Comment" },
  { from = 0, sign = "▏", group = "RemindCold", link = "DiagnosticHint" },
}
local PINNED = { sign = "◆", group = "RemindPinned", link = "DiagnosticOk" }
local REVISED = { sign = "≈", group = "RemindRevised", link = "DiagnosticInfo" }
local WARMING_REQUESTS = { "workspace/executeCommand", "textDocument/hover", "textDocument/definition" }

local enabled, timer = false, nil
local own_requests, asking, ask_again = {}, {}, {}

local function clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

local function draw(buffer, roots)
  clear(buffer)
  local last_line = vim.api.nvim_buf_line_count(buffer) - 1
  for _, node in ipairs(nodes.flatten(roots)) do
    local level = vim.iter(LEVELS):find(function(one) return node.temperature >= one.from end)
    local first = node.range.start.line
    for line = first, math.min(node.range["end"].line, last_line) do
      local look = line == first and (node.pinned and PINNED or node.revision and REVISED) or level
      local sign = { sign_text = look.sign, sign_hl_group = look.group, priority = PRIORITY }
      vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, sign)
    end
  end
end

local function ask(buffer)
  local server = enabled and client.attached_to(buffer)
  if not server then
    return
  elseif asking[buffer] == server.id then -- Requests would pile up behind a first compile.
    ask_again[buffer] = true
    return
  end
  local tick = vim.b[buffer].changedtick
  local arguments = { file = vim.uri_from_bufnr(buffer), depth = nodes.DEEPEST }
  local params = { command = "remind.tree", arguments = { arguments } }
  local _, id = server:request("workspace/executeCommand", params, function(_, tree)
    local again = ask_again[buffer]
    asking[buffer], ask_again[buffer] = nil, nil
    if enabled and vim.api.nvim_buf_is_loaded(buffer) then
      if vim.b[buffer].changedtick == tick then
        draw(buffer, tree and tree.roots or {})
      end
      if again then
        ask(buffer)
      end
    end
  end, buffer)
  if id then
    asking[buffer], own_requests[server.id .. ":" .. id] = server.id, true
  end
end

local function refresh()
  timer:start(PAUSE_MS, 0, vim.schedule_wrap(function()
    for _, buffer in ipairs(vim.fn.uniq(vim.fn.sort(vim.fn.tabpagebuflist()))) do
      ask(buffer)
    end
  end))
end

local function after_request(event)
  local request, key = event.data.request, event.data.client_id .. ":" .. event.data.request_id
  if request.type ~= "complete" then
    return
  elseif own_requests[key] then
    own_requests[key] = nil
  elseif vim.list_contains(WARMING_REQUESTS, request.method) then
    refresh()
  end
end

local function define_colours()
  for _, look in ipairs({ PINNED, REVISED, unpack(LEVELS) }) do
    vim.api.nvim_set_hl(0, look.group, { link = look.link, default = true })
  end
end

--- Switches the signs on or off, or with no argument the other way.
function M.switch(on)
  enabled = on == nil and not enabled or on == true
  if enabled then
    refresh()
  else
    vim.iter(vim.api.nvim_list_bufs()):each(clear)
  end
end

function M.setup(on)
  timer = timer or vim.uv.new_timer()
  local group = vim.api.nvim_create_augroup("remind.heat", {})
  local function on_event(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, callback = callback })
  end
  -- Not the server's own refresh requests: it sends those after every command, ours too, which would never end.
  on_event({ "LspAttach", "BufEnter", "TextChanged", "InsertLeave", "BufWritePost" }, refresh)
  on_event({ "CursorHold", "FocusGained", "DiagnosticChanged" }, refresh)
  on_event("LspRequest", after_request)
  on_event("LspDetach", function(event)
    local leaving = vim.lsp.get_client_by_id(event.data.client_id)
    if leaving and leaving.name == client.name then
      clear(event.buf)
    end
  end)
  on_event("ColorScheme", define_colours)
  define_colours()
  M.switch(on)
end

return M
