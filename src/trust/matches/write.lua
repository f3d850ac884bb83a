-- Writes to a match, if it is still at the revision that its writer read. A script runs alone, which is what makes a
-- turn happen once across replicas. A full Redis refuses a script's first write and no later one, so each path's first
-- write must be one that takes memory.
--
-- ARGV[1] is JSON with the write's terms, and the rest are the fields and their values.
local match, index, owner, alias = unpack(KEYS)
local write = cjson.decode(ARGV[1])
local share, is_new = write.share, write.from == 0
local now = tonumber(redis.call('TIME')[1])

local function number(key, field)
  return tonumber(redis.call('HGET', key, field) or 0)
end

-- The owner's hash has the size of each of its matches, and their sum as `total`.
local function is_over_its_share()
  return (share.most_bytes and number(owner, 'total') >= share.most_bytes)
    or (is_new and redis.call('HLEN', owner) - 1 >= share.most_matches)
end

local function forget_its_expired_matches()
  local total, gone = 0, {}
  for _, key in ipairs(redis.call('HKEYS', owner)) do
    if tonumber(redis.call('ZSCORE', index, key) or 0) >= now then
      total = total + number(owner, key)
    elseif key ~= 'total' then
      table.insert(gone, key)
    end
  end
  if #gone > 0 then redis.call('HSET', owner, 'total', total) end
  for _, key in ipairs(gone) do redis.call('HDEL', owner, key) end
end

local function outlast(key, seconds)
  if redis.call('TTL', key) < seconds then redis.call('EXPIRE', key, seconds) end
end

if number(match, 'revision') ~= write.from then return 'overtaken' end
local aliased = alias and redis.call('GET', alias) or ''
if is_new and aliased ~= write.replaces then return 'overtaken' end
if is_new and redis.call('ZCOUNT', index, now, '+inf') >= write.most then return 'full' end
if share and is_over_its_share() then
  forget_its_expired_matches()
  if is_over_its_share() then return 'over' end
end

redis.call('HSET', match, 'revision', write.to, unpack(ARGV, 2))
if share then
  redis.call('HSET', owner, 'total', number(owner, 'total') - number(owner, match) + share.size, match, share.size)
  outlast(owner, math.max(write.keep, redis.call('TTL', match), 1))
end
if write.keep > 0 then
  redis.call('EXPIRE', match, write.keep)
  if alias and (is_new or aliased == write.id) then redis.call('SET', alias, write.id, 'EX', write.keep) end
  redis.call('ZREMRANGEBYSCORE', index, '-inf', now - 1)
  redis.call('ZADD', index, now + write.keep, match)
  outlast(index, write.keep)
end
return 'done'
