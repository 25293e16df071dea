# One pod for each expression, and more identical devices than pods that match.
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: any}, spec: {}}
---
{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: '16', memory: 64Gi, pods: '250'}}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: n1}, spec: {driver: g.io, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: d0, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d1, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d2, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d3, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d4, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d5, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d6, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d7, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d8, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d9, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d10, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d11, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d12, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d13, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d14, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d15, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d16, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d17, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d18, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d19, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d20, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d21, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d22, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d23, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d24, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d25, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d26, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d27, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d28, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d29, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d30, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d31, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d32, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d33, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d34, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d35, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d36, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d37, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d38, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d39, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d40, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d41, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d42, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d43, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d44, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d45, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d46, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d47, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d48, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d49, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d50, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d51, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d52, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d53, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d54, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d55, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d56, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d57, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d58, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d59, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d60, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d61, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d62, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d63, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d64, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d65, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}, {name: d66, attributes: {model: {string: Acme A100}, index: {int: 3}, ecc: {bool: true}, ver: {version: 1.10.2-rc.1+b5}, o.io/rack: {string: '7'}}, capacity: {memory: {value: 80Gi}, cores: {value: '1.5'}, disk: {value: 100Ti}}}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e000}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index + 2 * 3 - 1 == 8 && 7 / 2 == 3 && -7 % 3 == -1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e000}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e000}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e001}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index + 9223372036854775807 > 0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e001}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e001}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e002}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '-9223372036854775808 / (2 - device.attributes[''g.io''].index) > 0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e002}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e002}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e003}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '-9223372036854775808 % (2 - device.attributes[''g.io''].index) == 0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e003}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e003}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e004}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '1 / (device.attributes[''g.io''].index - 3) == 0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e004}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e004}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e005}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '1 % (device.attributes[''g.io''].index - 3) == 0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e005}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e005}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e006}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '1u - uint(device.attributes[''g.io''].index) > 0u'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e006}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e006}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e007}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 18446744073709551615u * 18446744073709551615u > 0u}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e007}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e007}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e008}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 0x10 == 16 && 0xFFu == 255u && .5 == 5e-1 && 010 == 10}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e008}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e008}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e009}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 1.0 / 0.0 > 1e308}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e009}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e009}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e010}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 0.0 / 0.0 < 1.0}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e010}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e010}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e011}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 0.0 / 0.0 != 0.0 / 0.0}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e011}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e011}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e012}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index < 3.5 && device.attributes[''g.io''].index >= 3u && 2 < 2.5'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e012}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e012}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e013}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index == 3.0 && device.attributes[''g.io''].index == 3u'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e013}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e013}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e014}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 9007199254740993 > 9007199254740992.0}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e014}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e014}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e016}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index in [3.0, 4.0]'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e016}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e016}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e017}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index in [''3'']'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e017}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e017}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e018}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].gone in []'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e018}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e018}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e019}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].gone in [1]'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e019}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e019}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e021}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver in [semver(''1.10.2-rc.1'')]'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e021}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e021}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e022}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver == ''1.10.2'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e022}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e022}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e023}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver != ''1.10.2'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e023}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e023}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e024}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '''1.10.2'' == device.attributes[''g.io''].ver'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e024}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e024}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e025}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver > 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e025}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e025}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e026}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model != null'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e026}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e026}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e027}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model + 1 == 2'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e027}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e027}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e028}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index + 1.0 == 4.0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e028}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e028}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e029}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model * 2 == 2'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e029}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e029}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e030}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ecc > 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e030}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e030}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e031}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'false < device.attributes[''g.io''].ecc && ''a'' < ''b'' && ''é'' > ''z'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e031}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e031}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e032}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '!device.attributes[''g.io''].model'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e032}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e032}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e033}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '!device.attributes[''g.io''].index'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e033}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e033}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e034}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '!!device.attributes[''g.io''].ecc'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e034}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e034}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e035}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '--device.attributes[''g.io''].index == 3'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e035}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e035}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e036}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '-device.attributes[''g.io''].model == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e036}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e036}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e037}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e037}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e037}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e038}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e038}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e038}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e039}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model && true'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e039}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e039}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e040}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model || true'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e040}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e040}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e041}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].gone || device.attributes[''g.io''].lost'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e041}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e041}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e042}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].gone && false'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e042}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e042}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e043}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index ? true : false'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e043}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e043}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e044}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].gone ? true : false'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e044}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e044}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e045}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ecc ? device.attributes[''g.io''].index == 3 : device.attributes[''g.io''].gone'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e045}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e045}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e046}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].gone == device.attributes[''g.io''].lost'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e046}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e046}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e047}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[1, 2][device.attributes[''g.io''].index] == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e047}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e047}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e048}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[1, 2][-1] == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e048}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e048}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e049}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[1, 2,][?5].orValue(9) == 9'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e049}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e049}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e050}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '{''a'': 1, ''b'': 2,}[''b''] == 2'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e050}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e050}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e051}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '{''a'': 1}.c == 2'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e051}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e051}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e052}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '{1: ''a''}[device.attributes[''g.io''].index] == ''a'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e052}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e052}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e053}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '{true: 1}[!device.attributes[''g.io''].ecc] == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e053}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e053}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e054}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '{''a'': 1, ''b'': 2} == {''b'': 2, ''a'': 1}'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e054}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e054}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e055}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[1] + [2] == [1, 2] && [[1]] != [[2]]'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e055}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e055}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e058}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[device.attributes[''g.io''].model, device.attributes[''g.io''].index].exists(x, x == 3)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e058}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e058}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e059}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '''no.io'' in device.attributes'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e059}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e059}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e060}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: has(device.attributes.nobody)}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e060}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e060}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e061}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[?''no.io''].hasValue()'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e061}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e061}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e062}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'size(device.attributes) == 2 && device.capacity.all(d, d == ''g.io'')'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e062}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e062}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e063}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'has(device.driver) && device.?driver.value() == ''g.io'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e063}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e063}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e065}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''no.io''].model == ''a'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e065}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e065}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e066}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''no.io''] == {}'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e066}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e066}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e067}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[?''g.io''].gone.orValue(1) == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e067}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e067}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e068}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.?attributes[''g.io''].index.value() == 3'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e068}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e068}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e069}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'has(device.attributes[?''g.io''].gone)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e069}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e069}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e070}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].?gone.value() == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e070}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e070}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e071}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].?index.orValue(device.attributes[''g.io''].gone) == 3'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e071}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e071}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e072}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].?gone.orValue(false)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e072}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e072}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e073}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].?gone.or(device.attributes[''g.io''][?''index'']) == optional.of(3)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e073}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e073}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e076}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[0, 1].all(x, 1 / x > 5)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e076}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e076}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e077}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[0, 1].exists(x, 1 / x == 1)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e077}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e077}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e078}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[0, 1].exists_one(x, 1 / x == 1)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e078}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e078}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e079}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[''a'', ''b''].all(k, device.attributes[''g.io''][k] == 1)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e079}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e079}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e080}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[1, 2, 3].map(x, x > 1, x * 2) == [4, 6]'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e080}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e080}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e081}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[1, 0].map(x, 1 / x).size() == 2'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e081}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e081}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e082}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[1].filter(x, device.attributes[''g.io''].model).size() == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e082}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e082}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e083}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].filter(k, k.startsWith(''e'')) == [''ecc'']'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e083}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e083}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e085}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].exists_one(k, device.attributes[''g.io''][k] == true)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e085}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e085}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e086}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '[1, 2].all(x, [3].all(x, x == 3) && x < 3)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e086}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e086}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e087}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'cel.bind(x, device.attributes[''g.io''].gone, true)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e087}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e087}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e088}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'cel.bind(x, device.attributes[''g.io''].gone, x == 1)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e088}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e088}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e089}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'cel.bind(device, 1, device == 1)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e089}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e089}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e090}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'cel.bind(l, [1].filter(x, x > 1), size(l) == 0)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e090}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e090}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e091}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'cel.bind(g, device.attributes[''no.io''], !has(g.x) && g.?x.orValue(1) == 1)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e091}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e091}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e092}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'cel.bind(g, device.attributes[''no.io''], g.x == 1)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e092}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e092}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e093}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '''\x41\101\u0041\U00000041'' == "AAAA" && ''\xe9'' == ''é'' && size(''é\U0001F600'') == 2'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e093}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e093}]}}
---
{"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaimTemplate", "metadata": {"name": "e094"}, "spec": {"spec": {"devices": {"requests": [{"name": "d", "exactly": {"deviceClassName": "any", "selectors": [{"cel": {"expression": "r'\\n' == '\\\\n' && R\"\"\"a\"b\"\"\" == 'a\"b' && '''a\nb''' == 'a\\nb' && '\\a\\?\\`' == '\\007?`'"}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e094}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e094}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e095}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: "true // why\n && device.attributes['g.io'].ecc // end"}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e095}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e095}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e097}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model.matches(''^Acme [A-Z]\\d+$'') && matches(device.attributes[''g.io''].model, ''(?i)acme'')'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e097}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e097}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e098}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model.matches(device.attributes[''g.io''].model)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e098}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e098}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e101}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index.startsWith(''3'')'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e101}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e101}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e102}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index.lowerAscii() == ''3'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e102}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e102}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e103}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index.split('','').size() == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e103}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e103}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e105}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model.upperAscii() + ''é''.upperAscii() == ''ACME A100é'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e105}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e105}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e106}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '''a,,b,''.split('','') == [''a'', '''', ''b'', ''''] && ''aé''.split('''') == [''a'', ''é''] && ''''.split('','') == [''''] && ''''.split('''').size() == 0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e106}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e106}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e107}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model.contains('''') && !device.attributes[''g.io''].model.endsWith(''Acme'')'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e107}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e107}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e108}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'int(device.attributes[''o.io''].rack) == 7 && int(''+5'') == 5 && int(-2.9) == -2'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e108}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e108}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e109}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'int(device.attributes[''g.io''].model) == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e109}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e109}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e111}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'int(double(device.attributes[''g.io''].index) * 1e19) == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e111}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e111}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e112}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'uint(-device.attributes[''g.io''].index) == 1u'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e112}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e112}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e114}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].memory == quantity(''81920Mi'') && device.capacity[''g.io''].memory.asInteger() == 85899345920'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e114}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e114}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e116}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].memory == device.attributes[''g.io''].index'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e116}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e116}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e117}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].memory.isGreaterThan(quantity(''1.5Gi''))'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e117}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e117}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e119}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].disk.isGreaterThan(quantity(''99Ti''))'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e119}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e119}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e121}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].gone.isInteger()'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e121}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e121}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e122}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].cores.asInteger() == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e122}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e122}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e123}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].cores.asApproximateFloat() == 1.5 && device.capacity[''g.io''].memory.asApproximateFloat() == 85899345920.0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e123}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e123}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e124}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].cores.add(device.capacity[''g.io''].cores).isInteger()'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e124}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e124}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e125}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.capacity[''g.io''].cores.add(device.capacity[''g.io''].cores) == quantity(''3'') && device.capacity[''g.io''].cores.sub(2).compareTo(quantity(''0'')) == -1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e125}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e125}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e126}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('1.5Gi').add(1).isGreaterThan(quantity('1536Mi'))}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e126}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e126}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e127}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('1000m').isInteger()}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e127}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e127}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e128}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('1.0').isInteger()}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e128}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e128}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e129}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('1.5k').asInteger() == 1500 && quantity('2e3').asInteger() == 2000 && quantity('99Ti').isInteger()}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e129}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e129}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e130}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('1').add(quantity('0.0')).isInteger() && quantity('0.0').add(1).isInteger()}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e130}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e130}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e131}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('0.3').asApproximateFloat() == 0.3}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e131}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e131}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e132}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('300m').asApproximateFloat() == 0.3}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e132}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e132}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e134}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'quantity(device.attributes[''g.io''].model).isInteger()'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e134}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e134}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e135}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('1K').isInteger()}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e135}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e135}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e136}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'quantity(device.attributes[''g.io''].index).isInteger()'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e136}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e136}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e137}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: isQuantity('1Gi') && !isQuantity('1GB') && !isQuantity('') && !isQuantity(' 1') && !isQuantity('1ki')}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e137}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e137}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e138}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index.isGreaterThan(quantity(''1''))'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e138}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e138}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e139}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model.isGreaterThan(semver(''1.0.0''))'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e139}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e139}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e140}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model.major() == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e140}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e140}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e141}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver.isLessThan(semver(''1.10.2'')) && device.attributes[''g.io''].ver.isGreaterThan(semver(''1.9.0'')) && device.attributes[''g.io''].ver.minor() == 10'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e141}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e141}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e142}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: semver('1.0.0-2').isLessThan(semver('1.0.0-10')) && semver('1.0.0-10').isLessThan(semver('1.0.0-a')) && semver('1.0.0-a').isLessThan(semver('1.0.0-a.0'))}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e142}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e142}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e143}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'semver(''v01.02'', true) == semver(''1.2.0'') && semver(''1'', true).patch() == 0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e143}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e143}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e144}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: semver('1.2').major() == 1}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e144}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e144}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e146}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'isSemver(''1.0.0+01'') && !isSemver(''1.0.0-01'') && !isSemver(''v1.0.0'') && isSemver(''v1'', true) && !isSemver(''1.0-a'', true) && !isSemver(''1.0.0-a_b'')'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e146}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e146}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e147}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'isSemver(''1.2.-a'', true)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e147}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e147}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e148}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'isSemver('''', true)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e148}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e148}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e153}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver <= 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e153}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e153}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e154}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index.contains(''3'')'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e154}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e154}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e155}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index.endsWith(''3'')'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e155}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e155}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e156}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model.contains(device.attributes[''g.io''].index)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e156}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e156}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e157}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model.startsWith(device.attributes[''g.io''].index)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e157}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e157}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e158}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index - device.attributes[''g.io''].model == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e158}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e158}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e159}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model / 2 == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e159}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e159}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e160}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model % 2 == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e160}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e160}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e161}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].model - 2 == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e161}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e161}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e162}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'semver(device.attributes[''g.io''].index).major() == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e162}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e162}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e163}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver.compareTo(device.attributes[''g.io''].model) == 0'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e163}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e163}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e164}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].ver.upperAscii() == ''A'''}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e164}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e164}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e165}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'string(device.attributes[''g.io''].index) == ''3'' && string(device.attributes[''g.io''].ecc) == ''true'' && double(''1.5'') == 1.5'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e165}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e165}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e166}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: '!optional.none().hasValue() && optional.of(1).value() == 1'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e166}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e166}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e167}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'optional.of({''a'': 1}).b.orValue(2) == 2'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e167}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e167}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e169}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].gone in device.attributes[''g.io'']'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e169}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e169}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e170}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'device.attributes[''g.io''].index in device.attributes[''g.io'']'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e170}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e170}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e171}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: 'has(device.attributes[''g.io''].gone.x)'}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e171}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e171}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e172}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('1e-3') == quantity('1m') && quantity('+01k').asInteger() == 1000 && quantity('-1Ki').asInteger() == -1024}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e172}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e172}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: e173}, spec: {spec: {devices: {requests: [{name: d, exactly: {deviceClassName: any, selectors: [{cel: {expression: quantity('99999Gi').isInteger() && quantity('99999999Mi').isInteger() && quantity('99999999999Ki').isInteger()}}]}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e173}, spec: {containers: [{name: c, image: 'app:1'}], resourceClaims: [{name: d, resourceClaimTemplateName: e173}]}}
