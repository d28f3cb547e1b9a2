import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
var e={fileBytes:104857600,promptBytes:10485760,casesPerSuite:2e5,valuesPerFile:5e6,answerChars:1e6,nestingDepth:100,expandedYamlChars:2e8};export{e as a};
