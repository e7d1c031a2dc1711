-- For wrk: one small call, again and again. Any reply without the right verdict is counted.
wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.headers["Accept"] = "application/json, text/event-stream"
wrk.body = [[{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"verify_arithmetic",]]
  .. [["arguments":{"claim_type":"sum","values":[120,35.5,44.5],"claimed_result":200}}}]]

---@type table[]
local threads = {}
-- Global, so that `done` can read each thread's own.
---@type integer
wrong = 0

---@param thread table
function setup(thread)
  table.insert(threads, thread)
end

---@param status integer
---@param body string
function response(status, _, body)
  if status ~= 200 or not body:find('"status":"PASS"', 1, true) then
    wrong = wrong + 1
  end
end

function done()
  local total = 0
  for _, thread in ipairs(threads) do
    total = total + thread:get("wrong")
  end
  print("Wrong replies: " .. total)
end
