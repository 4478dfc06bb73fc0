#pragma once

// Gives a live site to the browsers of this machine.

#include <functional>
#include <memory>

#include "base/result.hpp"

namespace granary::catalogue {

// The bytes of the site's file of that name, or null. `id` is the request's parameter of that name.
using GetFile = std::function<std::shared_ptr<const std::string>(std::string_view name, const std::string& id)>;

// Listens on 127.0.0.1, at any free port if `port` is 0. Once it does, it calls `while_serving` with the port, and it
// stops when that returns. It answers only GET and HEAD, and no request that another site's page may have made.
Result<> serve(const GetFile& get, int port, const std::function<void(int port)>& while_serving);

}  // namespace granary::catalogue
