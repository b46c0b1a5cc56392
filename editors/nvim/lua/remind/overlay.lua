-- Marks that are drawn over the visible notes, and follow both typing and what others change.
local client = require("remind.client")

local Overlay = {}
Overlay.__index = Overlay

local PAUSE_MS = 150
local all = {}

--- `request(uri)` gives a method and its parameters. `draw(buffer, result, mark)` calls `mark(line, options)`.
function Overlay.new(name, request, draw)
  local self = { request = request, draw = draw, enabled = false, asking = {}, ask_again = {} }
  self.namespace, self.timer = vim.api.nvim_create_namespace(name), vim.uv.new_timer()
  all[#all + 1] = setmetatable(self, Overlay)
  return self
end

function Overlay:clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, self.namespace, 0, -1)
end

function Overlay:redraw(buffer, result)
  self:clear(buffer)
  local lines = vim.api.nvim_buf_line_count(buffer)
  local function mark(line, options)
    return line < lines and vim.api.nvim_buf_set_extmark(buffer, self.namespace, line, 0, options)
  end
  if result and result ~= vim.NIL then
    self.draw(buffer, result, mark)
  end
end

function Overlay:ask(buffer)
  local server = self.enabled and client.attached_to(buffer)
  if not server then
    return
  elseif self.asking[buffer] == server.id then -- Requests would pile up behind a first compile.
    self.ask_again[buffer] = true
    return
  end
  local tick = vim.b[buffer].changedtick
  local method, params = self.request(vim.uri_from_bufnr(buffer))
  local is_sent = server:request(method, params, function(_, result)
    local again = self.ask_again[buffer]
    self.asking[buffer], self.ask_again[buffer] = nil, nil
    if self.enabled and vim.api.nvim_buf_is_loaded(buffer) then
      if vim.b[buffer].changedtick == tick then
        self:redraw(buffer, result)
      end
      if again then
        self:ask(buffer)
      end
    end
  end, buffer)
  self.asking[buffer] = is_sent and server.id or nil
end

function Overlay:refresh()
  self.timer:start(PAUSE_MS, 0, vim.schedule_wrap(function()
    for _, buffer in ipairs(vim.fn.uniq(vim.fn.sort(vim.fn.tabpagebuflist()))) do
      self:ask(buffer)
    end
  end))
end

--- Switches it on or off, or with no argument the other way.
function Overlay:switch(on)
  self.enabled = on == nil and not self.enabled or on == true
  if self.enabled then
    self:refresh()
  else
    vim.iter(vim.api.nvim_list_bufs()):each(function(buffer) self:clear(buffer) end)
  end
end

function Overlay.refresh_all()
  vim.iter(all):each(Overlay.refresh)
end

function Overlay.setup()
  local group = vim.api.nvim_create_augroup("remind.overlay", {})
  local events = { "LspAttach", "BufEnter", "TextChanged", "InsertLeave", "BufWritePost" }
  vim.api.nvim_create_autocmd(events, { group = group, callback = Overlay.refresh_all })
  vim.api.nvim_create_autocmd("LspDetach", {
    group = group,
    callback = function(event)
      local leaving = vim.lsp.get_client_by_id(event.data.client_id)
      if leaving and leaving.name == client.name then
        vim.iter(all):each(function(one) one:clear(event.buf) end)
      end
    end,
  })
end

return Overlay
